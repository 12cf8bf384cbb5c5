import { runSimulation } from './command';

test('through 140 more simulated runs', () => {
  const { output } = runSimulation('--seed', '61', '--runs', '140');
  expect(output).toMatch(/^Every invariant held in 140 runs/);
});
