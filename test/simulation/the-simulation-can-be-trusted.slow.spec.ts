import { BUGS } from './bugs';
import { runSimulation } from './command';

const searchFor = (bug: string) =>
  runSimulation('--bug', bug, '--seed', String(BUGS[bug].seed ?? 1), '--runs', '200');

test.each(Object.keys(BUGS))('it catches the planted bug %s', (bug) => {
  const { status, output } = searchFor(bug);
  expect(output).toMatch(/^Invariant \d: /);
  // A bug that merely crashed the core would prove nothing about the checks.
  expect(output).not.toMatch(/an error was not caught|\n +at /);
  expect(status).toBe(1);
});

test('a failure prints the flags that replay it', () => {
  const { output } = searchFor('bookmark-before-pack');
  const flags = /npm run simulate -- (.+) --story/.exec(output)[1].split(' ');
  expect(runSimulation(...flags).output).toBe(output);
});

test('the same seeds give the same requests at the same times, and others do not', () => {
  const [first, again, other] = ['300', '300', '301'].map(
    (seed) => runSimulation('--seed', seed, '--runs', '5').output,
  );
  expect(first).toMatch(/^Every invariant held/);
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});
