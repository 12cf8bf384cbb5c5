import { runSimulation } from './command';

test('through 60 simulated runs', () => {
  expect(runSimulation('--runs', '60').output).toMatch(/^Every invariant held in 60 runs/);
});
