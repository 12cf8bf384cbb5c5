import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Option, program } from 'commander';
import { type App, closeEverything } from '../support';
import { FAULTS } from './faults';
import { type WayName, WAYS } from './scene';
import { type Result, runTrial } from './trial';

const names = FAULTS.map(({ name }) => name);
const options = program
  .name('npm run faults --')
  .description('Breaks a running Hookjet under load, then counts what was lost or repeated.')
  .option('--seed <number>', 'decides the order, moments and victims', Number, Date.now() % 100_000)
  .option('--events <number>', 'the least to publish', Number, 50_000)
  .option('--rate <number>', 'events a second', Number, 300)
  .addOption(new Option('--faults <names...>', 'only these').choices(names).default(names))
  .addOption(new Option('--without <names...>', 'all but these').choices(names).default([]))
  .addOption(new Option('--ways <names...>', 'ways in, besides REST').choices(WAYS).default(WAYS))
  .addOption(new Option('--release <name>', 'fetch and use this nats-server').choices(['current']))
  .option('--main <file>', "try another build's main.js")
  .option('--logs <directory>', "keep the apps' logs there")
  .option('--json', 'print the result as JSON')
  .parse()
  .opts<{
    seed: number;
    events: number;
    rate: number;
    faults: string[];
    without: string[];
    ways: WayName[];
    release?: 'current';
    main?: string;
    logs?: string;
    json?: boolean;
  }>();

function print({ rounds, failures, first_losses, first_duplicates, ...rest }: Result): void {
  console.table(Object.fromEntries(rounds.map(({ fault, ...counts }) => [fault, counts])));
  const total = rounds.reduce((sum, { deliveries }) => sum + deliveries, 0);
  const left = names.filter((name) => !rounds.some(({ fault }) => fault === name));
  console.log(`deliveries: ${total}`);
  if (left.length > 0) console.log(`faults left out: ${left.join(', ')}`);
  for (const [name, value] of Object.entries(rest)) console.log(`${name}:`, value);
  if (first_losses.length > 0) console.table(first_losses);
  if (first_duplicates.length > 0) console.table(first_duplicates);
  console.log(failures.length > 0 ? `FAILED: ${failures.join('; ')}` : 'Every promise held.');
}

async function main(): Promise<void> {
  let running: App[] = [];
  try {
    const result = await runTrial({
      ...options,
      faults: options.faults.filter((name) => !options.without.includes(name)),
      partitions: 16,
      leaseMs: 10_000,
      patienceMs: 120_000,
      onRound: (fault, apps) => {
        running = apps;
        console.error(`${new Date().toISOString()} seed ${options.seed}: ${fault}`);
      },
    });
    if (options.json) console.log(JSON.stringify(result, null, 2));
    else print(result);
    process.exitCode = result.failures.length > 0 ? 1 : 0;
  } finally {
    const { logs } = options;
    if (logs) {
      mkdirSync(logs, { recursive: true });
      running.forEach((app, index) => cpSync(app.logFile, join(logs, `${app.role}-${index}.log`)));
    }
    await closeEverything();
  }
}

main().catch((error) => {
  console.error(error);
  process.exit(2);
});
