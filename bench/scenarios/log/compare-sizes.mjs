import { describe, figure, interleave, medianOf } from '../figures.mjs';

/** `timers` has `small` and `large`, which take turns. Each gives the times of the same queries. */
export async function compareSizes(lab, timers) {
  lab.say('  timing the queries');
  await lab.settle(60);
  for (const warmUp of Object.values(timers)) await warmUp();
  const runs = await interleave(lab, Object.keys(timers), async (name) => {
    const times = await timers[name]();
    lab.say(describe(name, times));
    return times;
  });
  await lab.stopAllBut();

  const figures = Object.keys(runs.large[0]).flatMap((query) => {
    const ratio = medianOf(runs.large, query) / medianOf(runs.small, query);
    return figure(`${query}, large / small`, ratio, '×', { atMost: 2 });
  });
  return { figures, runs };
}
