import { startChild } from '../rig/children.mjs';

/** It has no ingest and no log: `send` stands in for publishing. */
export async function startFloor(system, customers, lab) {
  const loop = startChild(new URL('../baseline/floor.mjs', import.meta.url), {
    NODE_EXTRA_CA_CERTS: lab.certificateFile,
  });
  system.stops.push(() => loop.stop());
  system.pids.floor = loop.pid;
  system.send = (traffic) => loop.call('send', { ...traffic });
  await loop.call('start', customers);
}
