import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { jsonOf, machine, tableOf } from './report.mjs';
import { Lab, SYSTEMS } from './rig/lab.mjs';
import { ROWS } from './scenarios/fairness/rows.mjs';
import { mainOf } from './systems/hookjet.mjs';
import { WORKLOADS } from './workloads.mjs';

function refuse(message) {
  throw new InvalidArgumentError(message);
}

const someOf = (known) => (text) =>
  text
    .split(',')
    .map((name) => (known.includes(name) ? name : refuse(`Choose from ${known.join(', ')}.`)));
const positive = (text) =>
  Number(text) > 0 && Number.isFinite(Number(text)) ? Number(text) : refuse('It must be above 0.');
const count = (text) =>
  /^[1-9]\d*$/.test(text) ? Number(text) : refuse('It must be a whole number from 1.');
const built = (path) =>
  existsSync(mainOf(path)) ? resolve(path) : refuse('Run `npm install` there first, to build it.');

function addVariable(text, env) {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(text) ?? refuse('Write it as NAME=VALUE.');
  return { ...env, [name]: value };
}

const names = Object.keys(WORKLOADS);
const rows = Object.keys(ROWS);
const options = new Command('npm run bench --')
  .option(
    '-w, --workloads <names>',
    'comma-separated, from the list below (default: all)',
    someOf(names),
  )
  .option('-s, --systems <names>', 'comma-separated', someOf(SYSTEMS), SYSTEMS)
  .option('--rows <names>', `of fairness, from ${rows.join(', ')} (default: all)`, someOf(rows))
  .option('-r, --runs <count>', 'runs of each contender', count, 3)
  .option('--against <checkout>', 'let another build of Hookjet take turns with this one', built)
  .option(
    '--scale <factor>',
    'multiplies the lengths of runs and the numbers of events',
    positive,
    1,
  )
  .option('--json', 'print data, with every run, in place of the table')
  .option('--cpu-prof <directory>', "write a V8 profile of each of Hookjet's threads", (path) =>
    resolve(path),
  )
  .option(
    '--node-arg <argument>',
    "for Hookjet's Node; may be repeated",
    (each, all) => [...all, each],
    [],
  )
  .option('--env <NAME=VALUE>', "for Hookjet's environment; may be repeated", addVariable, {})
  .option('--baseline-processes <counts>', "the baseline's layouts", someOf(['1', '2']), ['1', '2'])
  .option('--baseline-concurrency <count>', "of BullMQ's worker", count, 256)
  .addHelpText(
    'after',
    `\nWorkloads:\n${names.map((name) => `  ${name.padEnd(17)}${WORKLOADS[name].about}`).join('\n')}`,
  )
  .parse()
  .opts();

if (process.platform !== 'linux') {
  console.error('The benchmark reads CPU time and memory from /proc, so it needs Linux.');
  process.exit(1);
}

const lab = new Lab(options);
const report = { machine: machine(), runs: options.runs, scale: options.scale, workloads: [] };
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => lab.close().finally(() => process.exit(1)));
}

try {
  await lab.open();
  for (const name of names.filter((each) => options.workloads?.includes(each) ?? true)) {
    const { about, run } = WORKLOADS[name];
    lab.say(`${name}: ${about}`);
    try {
      report.workloads.push({ name, about, ...(await run(lab)) });
    } catch (error) {
      lab.say(`  FAILED: ${error.stack}`);
      report.workloads.push({ name, about, error: error.message.split('\n')[0] });
      await lab.reset();
    }
  }
} finally {
  await lab.close();
}
if (report.workloads.some(({ error }) => error)) process.exitCode = 1;
console.log(options.json ? jsonOf(report) : tableOf(report));
