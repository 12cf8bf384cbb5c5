import { systemClock } from '@hookjet/clock';
import { decodeEventsRecord, newStamp } from '@hookjet/records';
import { BrokerUnavailable } from '../errors';
import { Namespace } from '../namespace';
import { Appender } from './appender';
import { NatsEventStreams } from './nats-ports';

const NO_LEADER = new BrokerUnavailable('away', 'no NATS server holds the stream just now');
const NO_ANSWER = new BrokerUnavailable('away', 'NATS did not answer in time', false);

/** The first writes meet these faults, in turn. Each event is large enough for a message of its own. */
function appending(...faults: (Error | undefined)[]) {
  const stored: string[] = [];
  const broker = {
    namespace: new Namespace('hookjet'),
    connected: true,
    partitions: 16,
    maxEventBytes: 1000,
    partitionOf: (workspace: number) => workspace % broker.partitions,
    noteFailure: () => undefined,
    async publish(subject: string, parts: Buffer[]) {
      const frame = Buffer.concat(parts);
      const fault = faults.shift();
      if (fault) throw fault;
      const [{ head }] = decodeEventsRecord(frame).events;
      return { seq: stored.push(`${head.id} in ${subject.split('.').at(-1)}`) };
    },
  };
  const storage = { modestBytes: Infinity, ifRoom: (_, write) => write() };
  const streams = new NatsEventStreams(broker, storage, { hasRoom: () => true }, 60_000);
  const appender = new Appender({ events: streams, clock: systemClock });
  async function append(...ids: string[]): Promise<string[]> {
    const events = ids.map((id) => ({
      head: { workspace: 17, acceptance: newStamp(), id, type: 't', occurredAt: 0 },
      data: Buffer.from(`{"text":"${'x'.repeat(400)}"}`),
      recipients: [],
    }));
    const kinds: string[] = [];
    await appender.append({ events, onOutcome: (index, { kind }) => (kinds[index] = kind) });
    return kinds;
  }
  return { broker, stored, append };
}

describe('at a change of leader', () => {
  it("a round's refused messages are stored in their order", async () => {
    const { stored, append } = appending(undefined, NO_LEADER, NO_LEADER, NO_LEADER);
    expect(await append('a', 'b', 'c')).toEqual(['stored', 'stored', 'stored']);
    expect(stored).toEqual(['a in 1', 'b in 1', 'c in 1']);
  });

  it.each([
    ['has been stored', undefined, 'stored', ['b in 1']],
    ['may have been stored', NO_ANSWER, 'failed', []],
  ])('a refused message is not sent again if the next %s', async (_, fault, kind, expected) => {
    const { stored, append } = appending(NO_LEADER, fault);
    expect(await append('a', 'b')).toEqual(['failed', kind]);
    expect(stored).toEqual(expected);
  });

  it('nor if the one before it has failed', async () => {
    const { stored, append } = appending(NO_ANSWER, NO_LEADER);
    expect(await append('a', 'b')).toEqual(['failed', 'failed']);
    expect(stored).toEqual([]);
  });
});

it('an event that comes just before the partitions are known goes to no wrong one', async () => {
  const { broker, stored, append } = appending();
  broker.connected = false;
  const early = append('a');
  Object.assign(broker, { connected: true, partitions: 3 });
  expect(await Promise.all([early, append('b')])).toEqual([['failed'], ['stored']]);
  expect(stored).toEqual(['b in 2']);
});
