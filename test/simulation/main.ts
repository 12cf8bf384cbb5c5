import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { Option, program } from 'commander';
import ms from 'ms';
import { BUGS, plantBug } from './bugs';
import type { World } from './world';

const options = program
  .name('npm run simulate --')
  .description('Runs the real fan-out and delivery through faults, on fake ports and from a seed.')
  .option('--seed <number>', 'the first seed', Number, 1)
  .option('--runs <number>', 'how many seeds', Number, 1)
  .option('--length <duration>', 'the simulated time that events and faults go on for', '30s')
  .addOption(new Option('--bug <name>', 'plant this in the core first').choices(Object.keys(BUGS)))
  .option('--story', 'print what happened in each run')
  .parse()
  .opts<{ seed: number; runs: number; length: ms.StringValue; bug?: string; story?: boolean }>();

const activeMs = ms(options.length);
if (!(activeMs >= 5000)) program.error('--length must be a duration from 5s, such as 30s or 1h');
for (const name of ['seed', 'runs']) {
  if (!Number.isInteger(options[name]) || options[name] < 1) {
    program.error(`--${name} must be a whole number from 1`);
  }
}

async function main(): Promise<void> {
  if (options.bug) plantBug(options.bug);
  // Loaded only now, so that the core is read with the bug in it.
  const { simulate, storyOf } = createRequire(__filename)('./simulate');
  const digest = createHash('sha256');
  const hasReplays = !options.bug || BUGS[options.bug].needsReplays === true;
  let requests = 0;
  for (let seed = options.seed; seed < options.seed + options.runs; seed++) {
    const { world, violations } = await simulate(seed, activeMs, hasReplays);
    if (options.story) console.log(storyOf(world).join('\n'));
    if (violations.length > 0) return fail(seed, violations);
    digest.update(fingerprintOf(world));
    requests += world.receivers.requests.length;
  }
  const fingerprint = digest.digest('hex').slice(0, 12);
  console.log(
    `Every invariant held in ${options.runs} runs, with ${requests} requests (${fingerprint}).`,
  );
}

/** The same for the same seed, on any machine. */
function fingerprintOf({ receivers }: World): string {
  return receivers.requests.map(({ deliveryId, at }) => `${deliveryId} ${at}`).join();
}

function fail(seed: number, violations: string[]): void {
  for (const violation of violations.slice(0, 10)) console.log(`Invariant ${violation}`);
  if (violations.length > 10) console.log(`And ${violations.length - 10} more.`);
  const flags = `--seed ${seed} --length ${options.length}${options.bug ? ` --bug ${options.bug}` : ''}`;
  console.log(`FAILED. To see it again: npm run simulate -- ${flags} --story`);
  process.exitCode = 1;
}

void main();
