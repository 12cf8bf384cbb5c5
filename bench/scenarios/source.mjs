import { connectToNats, inLanes, restBatches } from '../rig/publishers.mjs';
import { callApi } from '../systems/hookjet.mjs';
import { throughput } from './throughput.mjs';

/** As many events as the batches keep in flight. */
const IN_FLIGHT = 400;

/** Makes a stream and a source on it, which last as long as the system. */
async function openSource(system, name) {
  const nats = await connectToNats(system.natsUrl);
  system.stops.push(() => nats.close());
  const subject = `${name}.events`;
  await (await nats.jetstreamManager()).streams.add({ name, subjects: [subject] });
  const stream = nats.jetstream({ timeout: 60_000 });
  return {
    read: () =>
      callApi(system, `/v1/sources/${name}`, { stream: name, subject, start: 'all' }, 'PUT'),
    fill: (traffic) =>
      inLanes(IN_FLIGHT, traffic.events, (n) =>
        stream.publish(subject, Buffer.from(traffic.jsonOf(n), 'latin1')),
      ),
  };
}

/** The events are in the stream when the clock starts, and the source is made then. */
const filled = {
  async prepare(system, traffic) {
    if (system.lastSource)
      await callApi(system, `/v1/sources/${system.lastSource}`, undefined, 'DELETE');
    system.lastSource = `filled${traffic.series}`;
    traffic.source = await openSource(system, system.lastSource);
    await traffic.source.fill(traffic);
  },
  publish: (_system, traffic) => traffic.source.read(),
};

/** The producer's own writes to its stream, with a flush for each, are on the clock too. */
const live = {
  async prepare(system) {
    system.liveSource ??= await openSource(system, 'live');
    await system.liveSource.read();
  },
  publish: (system, traffic) => system.liveSource.fill(traffic),
};

const compare = throughput({
  events: 10_000,
  withIds: true,
  contenders: {
    batches: { system: 'hookjet', publish: restBatches(100) },
    source: { system: 'hookjet', ...filled },
    'source, live': { system: 'hookjet', ...live },
  },
  ratios: [
    ['source', 'batches', 0.8],
    ['source, live', 'batches'],
  ],
});

export async function source(lab) {
  const result = await compare(lab);
  // The next workload should not have sources beside it.
  await lab.stopAllBut();
  return result;
}
