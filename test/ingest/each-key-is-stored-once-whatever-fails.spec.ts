import { type Appended, Appender } from '@hookjet/broker';
import { type AcceptedEvent, newStamp, type WorkspaceUid } from '@hookjet/records';
import { ProcessClock, Timeline } from '../simulation/fakes/clock';
import { Random } from '../simulation/fakes/random';
import { FaultyStreams, WINDOW_MS } from './faulty-streams';

const SEEDS = Number(process.env.FUZZ_RUNS ?? 40);
const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);

const upTo = (count: number): number[] => Array.from({ length: count }, (_, n) => n);
const nameOf = ({ head, key }: AcceptedEvent): string => `${head.workspace} ${key ?? head.id}`;

function eventOf(workspace: number, key?: string): AcceptedEvent {
  const id = newStamp();
  const head = {
    workspace: workspace as WorkspaceUid,
    acceptance: id,
    id,
    type: 't',
    occurredAt: 0,
  };
  return { head, key, data: Buffer.from('{}'), recipients: [] };
}

/** Replicas of the real appender, in simulated time. */
class Replicas {
  readonly timeline = new Timeline();
  readonly streams: FaultyStreams;
  readonly answers: { event: AcceptedEvent; outcome: Appended }[] = [];
  readonly all: { clock: ProcessClock; appender: Appender; unanswered: number }[] = [];

  constructor(
    readonly random: Random,
    count: number,
  ) {
    this.streams = new FaultyStreams(this.timeline, random);
    for (const at of upTo(count)) this.restart(at);
  }

  restart(at: number): void {
    if (this.all[at]) this.all[at].clock.isDead = true;
    const clock = new ProcessClock(this.timeline, this.random);
    const [claims, events] = [this.streams.claimsFor(clock), this.streams.eventsFor(clock)];
    const report = (error: unknown) => {
      throw error;
    };
    const appender = new Appender({ claims, events, clock, faults: { report } });
    appender.start();
    this.all[at] = { clock, appender, unanswered: 0 };
  }

  send(at: number, events: AcceptedEvent[], isRun = false): Appended[] {
    const replica = this.all[at];
    const outcomes: Appended[] = [];
    replica.unanswered++;
    const onOutcome = (index: number, outcome: Appended) => {
      outcomes[index] = outcome;
      this.answers.push({ event: events[index], outcome });
    };
    void replica.appender.append({ events, isRun, onOutcome }).then(() => replica.unanswered--);
    return outcomes;
  }
}

/** Producers race on a few keys, and a source reads again from its first unsettled message. */
async function runWithFaults(seed: number, { trims = false } = {}) {
  const random = new Random(seed);
  const replicas = new Replicas(random, 3);
  const { streams, timeline, answers } = replicas;
  streams.faultChance = random.pick([0, 0.01, 0.05]);
  const sendRun = (count: number) => {
    const settled = answers.filter(({ outcome }) => outcome.kind !== 'failed');
    const names = new Set(settled.map(({ event }) => nameOf(event)));
    const run = upTo(count).map((n) => eventOf(9, `run-${n}`));
    const rest = run.filter((event) => !names.has(nameOf(event)));
    replicas.send(random.between(0, 2), rest, true);
  };
  for (const step of upTo(100)) {
    const at = random.between(0, 2);
    const key = () => (random.chance(0.2) ? undefined : `k${step + random.between(0, 8)}`);
    const batch = upTo(random.between(1, 25)).map(() => eventOf(random.between(1, 4), key()));
    replicas.send(at, batch);
    if (random.chance(0.2)) sendRun(step);
    await timeline.runFor(random.pick([0, 0, 1, 3, 10, 700]));
    if (random.chance(0.05)) replicas.restart(at);
    if (random.chance(0.05)) replicas.all[at].clock.thawsAt = timeline.now + 3000;
    if (trims && random.chance(0.2)) streams.trimEvents();
  }
  streams.faultChance = 0;
  await timeline.runFor(60_000);
  sendRun(100);
  await timeline.runFor(10_000);

  expect({ seed, unanswered: replicas.all.filter((each) => each.unanswered) }).toEqual({
    seed,
    unanswered: [],
  });
  return replicas;
}

it('with crashes, stalls and lost answers, each key has one event, and every answer is true', async () => {
  const kinds = new Set<string>();
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
    const { streams, answers } = await runWithFaults(seed);
    const byName = new Map(streams.stored.map((event) => [nameOf(event), event.head.id]));
    const untrue = answers.filter(({ event, outcome }) => {
      kinds.add(outcome.kind);
      if (outcome.kind === 'failed') return false;
      const named = outcome.kind === 'stored' ? event : outcome.earlier;
      return !named || named.head.id !== byName.get(nameOf(event));
    });
    expect({
      seed,
      storedTwice: streams.stored.length - byName.size,
      untrue,
      run: streams.stored.filter(({ head }) => head.workspace === 9).map(({ key }) => key),
    }).toEqual({ seed, storedTwice: 0, untrue: [], run: upTo(100).map((n) => `run-${n}`) });
  }
  expect([...kinds].sort()).toEqual(['failed', 'repeat', 'stored']);
});

it('while history gives way too, no event is taken for a repeat of one that was never stored', async () => {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS / 2; seed++) {
    const { streams, answers } = await runWithFaults(seed, { trims: true });
    const names = new Set(streams.stored.map(nameOf));
    const lost = answers.filter(
      ({ event, outcome }) => outcome.kind !== 'failed' && !names.has(nameOf(event)),
    );
    expect({ seed, lost }).toEqual({ seed, lost: [] });
  }
});

describe('with no fault', () => {
  let replicas: Replicas;
  beforeEach(async () => {
    replicas = new Replicas(new Random(1), 2);
    await Promise.all([
      ...replicas.all.map(({ appender }) => appender.catchUp()),
      replicas.timeline.runFor(100),
    ]);
  });
  const kindsOf = (outcomes: Appended[]) => outcomes.map(({ kind }) => kind);
  const batch = () => upTo(12).map((n) => eventOf(n % 4, `k${n}`));

  it('a batch takes one claim and a message a partition, and its repeat a read of each', async () => {
    const { streams, timeline } = replicas;
    const first = replicas.send(0, batch());
    await timeline.runFor(100);
    expect(kindsOf(first)).toEqual(Array(12).fill('stored'));
    expect([streams.claims.length, streams.messages.length]).toEqual([1, 4]);

    await timeline.runFor(1000);
    const { length: claims } = streams.claims;
    const again = replicas.send(1, batch());
    await timeline.runFor(1000);
    expect(kindsOf(again)).toEqual(Array(12).fill('repeat'));
    expect([streams.claims.length, streams.messages.length, streams.reads]).toEqual([claims, 4, 4]);
  });

  it('events that come during a write share the next message', async () => {
    for (let sent = 0; sent < 3; sent++) {
      replicas.send(0, [eventOf(1)]);
      await replicas.timeline.runFor(sent === 0 ? 1 : 0);
    }
    await replicas.timeline.runFor(100);
    expect([replicas.streams.stored.length, replicas.streams.messages.length]).toEqual([3, 2]);
  });

  it('only a busy process lets events gather while no write is under way', async () => {
    const { streams, timeline } = replicas;
    const messagesFor = async (events: number) => {
      const before = streams.messages.length;
      for (let sent = 0; sent < events; sent++) {
        replicas.send(
          0,
          [1, 2, 3, 4].map((workspace) => eventOf(workspace)),
        );
        await timeline.runFor(8);
      }
      await timeline.runFor(20);
      return (streams.messages.length - before) / 4;
    };
    expect(await messagesFor(30)).toBe(30);
    replicas.send(
      0,
      upTo(1000).map(() => eventOf(2)),
    );
    while (streams.stored.length < 1120) await timeline.runFor(10);
    expect(await messagesFor(30)).toBeLessThan(24);
    await timeline.runFor(2000);
    expect(await messagesFor(30)).toBe(30);
  });

  it('a key is still known once its event has given way', async () => {
    replicas.send(0, batch());
    await replicas.timeline.runFor(1000);
    replicas.streams.trimEvents();
    replicas.restart(0);
    const again = replicas.send(0, batch());
    await replicas.timeline.runFor(1000);
    expect(again).toEqual(Array(12).fill({ kind: 'repeat' }));
  });

  it('a key is free after its window, even once the record that settled its claim has given way', async () => {
    const { streams, timeline } = replicas;
    replicas.send(0, [eventOf(1, 'a'), eventOf(1, 'b')]);
    await timeline.runFor(WINDOW_MS + 1000);
    streams.forgetIds();
    for (const key of ['a', 'b']) {
      const outcomes = replicas.send(0, [eventOf(1, key)]);
      await timeline.runFor(1000);
      expect(kindsOf(outcomes)).toEqual(['stored']);
      streams.trimEvents();
    }
  });

  it("a key that a dead replica claimed holds up its own workspace's events, and no other's", async () => {
    const { streams, timeline } = replicas;
    replicas.send(0, [eventOf(1, 'k')]);
    while (streams.claims.length === 0) await timeline.runFor(1);
    replicas.restart(0);
    await timeline.runFor(100);

    const outcomes = replicas.send(1, [eventOf(1, 'k'), eventOf(1), eventOf(3, 'k')]);
    await timeline.runFor(100);
    expect(streams.stored.map(nameOf)).toEqual(['3 k']);
    await timeline.runFor(2000);
    expect(kindsOf(outcomes)).toEqual(['stored', 'stored', 'stored']);
    expect(streams.stored.map(({ key }) => key)).toEqual(['k', 'k', undefined]);
  });
});
