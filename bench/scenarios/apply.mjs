import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { stringify } from 'yaml';
import { now } from '../rig/traffic.mjs';
import { MAIN } from '../systems/hookjet.mjs';
import { describe, medianFigure } from './figures.mjs';

const WORKSPACES = 3000;
const USERS = 10;
const MOST_SECONDS = 60;

const listOf = (length, item) => Array.from({ length }, (_, index) => item(index));

const accounts = (prefix, count, { users, suffix }) =>
  listOf(count, (n) => ({
    id: `${prefix}-${n}`,
    name: `Account ${n}${suffix}`,
    users: listOf(users, (id) => ({ id, name: `User ${id}${suffix}`, email: `${id}@a${n}.test` })),
  }));

/** The whole command, which must find `expected` differences. */
async function timeApply(system, workspaces, expected) {
  const file = join(system.directory, 'settings.yaml');
  writeFileSync(file, stringify({ workspaces }));
  const env = { HOOKJET_URL: system.url, HOOKJET_KEY: system.operatorKey };
  const start = now();
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [MAIN, 'apply', file, '--prune', '--json'],
    { env, cwd: system.directory, maxBuffer: Infinity },
  );
  const seconds = (now() - start) / 1000;
  const { length } = JSON.parse(stdout).differences;
  if (length !== expected) throw new Error(`apply found ${length} differences, not ${expected}`);
  return seconds;
}

export async function apply(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  const [system] = await lab.use([{ system: 'hookjet' }]);
  const count = lab.scaled(WORKSPACES, 2);
  const rows = count * (1 + USERS);
  const runs = [];
  for (let round = 0; round < lab.options.runs; round++) {
    const first = accounts(`applied${round}`, count, { users: USERS, suffix: '' });
    const changed = accounts(`applied${round}`, count, { users: USERS - 1, suffix: ' Ltd' });
    await lab.settle();
    runs.push({
      create: await timeApply(system, first, rows),
      repeat: await timeApply(system, first, 0),
      change: await timeApply(system, changed, rows),
    });
    lab.say(describe('hookjet', runs.at(-1)));
  }
  // The next workload must not meet these workspaces.
  await lab.stopAllBut();
  const figures = ['create', 'repeat', 'change'].flatMap((step) =>
    medianFigure(step, runs, step, 's', { atMost: MOST_SECONDS }),
  );
  return { figures, runs: { hookjet: runs } };
}
