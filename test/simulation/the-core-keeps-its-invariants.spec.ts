import { runSimulation } from './command';

test('through 200 simulated runs', () => {
  expect(runSimulation('--runs', '200').output).toMatch(/^Every invariant held in 200 runs/);
});
