import { now } from '../../rig/traffic.mjs';
import { callApi } from '../../systems/hookjet.mjs';
import { median } from '../figures.mjs';

const REPEATS = 15;

/** Median milliseconds for each of `paths`, by its name. */
export async function timePaths(system, paths, repeats = REPEATS) {
  const times = {};
  for (const [name, path] of Object.entries(paths)) {
    const each = [];
    while (each.length < repeats) {
      const start = now();
      await callApi(system, path);
      each.push(now() - start);
    }
    times[name] = median(each);
  }
  return times;
}
