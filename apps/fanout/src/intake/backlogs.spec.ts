import { cursorAt } from '@hookjet/broker';
import { encodeEventsRecord, FORMAT_VERSION } from '@hookjet/records';
import fc from 'fast-check';
import { Backlogs } from './backlogs';
import { Rereadings } from './rereadings';

const uses = { heldBytes: 600, setAside: { add: jest.fn() }, onMarker() {}, onEvents() {} };

/** A message for each list of workspaces. An event's id is its message and its place there. */
function streamOf(lists: number[][]) {
  return lists.map((workspaces, at) => {
    const events = workspaces.map((workspace, index) => ({
      head: { workspace, acceptance: 'a', id: `${at + 1}.${index}`, type: 't', occurredAt: 0 },
      data: Buffer.from('{}'),
      recipients: [],
    }));
    const data = encodeEventsRecord({ kind: 'events', events } as never);
    return { stream: 'EVENTS', sequence: at + 1, time: 1000, pending: 0, data, events };
  });
}

const bookmarkOf = ({ cursor, postponed }: Backlogs) =>
  JSON.parse(JSON.stringify({ cursor, postponed }));

const EVERY_WORKSPACE = [1, 2, 3, 4, 5, 6, 7, 8];

it('counts a message that many workspaces share once, and so passes none of them over', async () => {
  const stream = streamOf([EVERY_WORKSPACE, EVERY_WORKSPACE, EVERY_WORKSPACE]);
  const heldBytes = 2 * stream[0].data.length;
  const backlogs = new Backlogs({ postponed: {} }, { ...uses, heldBytes });

  await backlogs.read([stream[0]]);
  await backlogs.read([stream[1]]);
  expect(backlogs.behind).toHaveLength(0);

  await backlogs.read([stream[2]]);
  expect(backlogs.behind).toHaveLength(EVERY_WORKSPACE.length);
});

it('reads the stream again only once for workspaces that are behind together', async () => {
  const stream = streamOf(Array(40).fill(EVERY_WORKSPACE));
  const heldBytes = 2 * stream[0].data.length;
  const backlogs = new Backlogs({ postponed: {} }, { ...uses, heldBytes });
  for (const message of stream) await backlogs.read([message]);
  let [reread, taken, now] = [0, 0, 0];
  const read = ({ sequence }) => ({
    take: () => ((reread += 2), stream.slice(sequence, (sequence += 2))),
    close: async () => undefined,
  });
  const clock = { now: () => now };
  const rereadings = new Rereadings(backlogs, { read } as never, clock as never, () => {});

  // As in fan-out, one of them has a turn in each round.
  for (let round = 0; round < 1000; round++, now += 10) {
    await rereadings.advance();
    const backlog = backlogs.get(EVERY_WORKSPACE[round % EVERY_WORKSPACE.length] as never);
    for (; backlog?.first; taken++) backlogs.shift(backlog);
  }

  expect(taken).toBe(40 * EVERY_WORKSPACE.length);
  expect(reread).toBeLessThanOrEqual(40);
});

it('gives each event once and in order, through any delays and restarts', async () => {
  const workspace = fc.constantFrom(1, 2, 3, 4, 5);
  const streams = fc.array(fc.array(workspace, { minLength: 1, maxLength: 3 }), { maxLength: 40 });
  const step = fc.record({
    size: fc.integer({ min: 0, max: 5 }),
    turns: fc.array(workspace, { maxLength: 4 }),
    restarts: fc.constantFrom(false, false, true),
  });
  const property = fc.asyncProperty(streams, fc.array(step), async (lists, script) => {
    const stream = streamOf(lists);
    const taken = [];
    let [size, now] = [0, 0];
    const read = (after) => {
      let position = after?.sequence ?? 0;
      const take = () =>
        stream.slice(position, (position = Math.min(position + size, stream.length)));
      return { take, close: async () => undefined };
    };
    const start = (bookmark) => {
      const backlogs = new Backlogs(bookmark, uses);
      const clock = { now: () => (now += 100) };
      const rereadings = new Rereadings(backlogs, { read } as never, clock as never, () => {});
      return { backlogs, rereadings, reader: read(bookmark.cursor) };
    };
    let owner = start({ postponed: {} });
    const last = { size: 3, turns: [1, 2, 3, 4, 5], restarts: false };
    for (const { turns, restarts, ...rest } of [...script, ...Array(200).fill(last)]) {
      const { backlogs, rereadings, reader } = owner;
      size = rest.size;
      await rereadings.advance();
      await backlogs.read(reader.take());
      for (const backlog of turns.map((key) => backlogs.get(key))) {
        if (!backlog?.first) continue;
        taken.push(backlog.first.event.head);
        backlogs.shift(backlog);
      }
      if (restarts) owner = start(bookmarkOf(backlogs));
    }

    const heads = stream.flatMap(({ events }) => events.map(({ head }) => head));
    const byWorkspace = (a, b) => a.workspace - b.workspace;
    expect(taken.sort(byWorkspace)).toEqual(heads.sort(byWorkspace));
    expect(owner.backlogs.postponed).toEqual({});
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

it('keeps only its share of a workspace in memory, and reads on for the others', async () => {
  const stream = streamOf([...Array(100).fill([1]), [2]]);
  const backlogs = new Backlogs({ postponed: {} }, uses);
  for (const message of stream) await backlogs.read([message]);
  expect(backlogs.get(1 as never).heldBytes).toBeLessThan(uses.heldBytes + stream[0].data.length);
  expect(backlogs.get(2 as never).first.event.head.id).toBe('101.0');
});

it('leaves a newer record for the first owner that can read it, and repeats nothing else', async () => {
  const [first, second, third] = streamOf([[7], [7], [7]]);
  const asVersion = (message, version: number) => ({
    ...message,
    data: Buffer.concat([Buffer.of(version), message.data.subarray(1)]),
  });
  const older = new Backlogs({ cursor: cursorAt(first), postponed: {} }, uses);
  await older.read([asVersion(second, FORMAT_VERSION + 1), third]);
  older.shift(older.get(7 as never));
  const bookmark = bookmarkOf(older);
  expect(new Backlogs(bookmark, uses)).toMatchObject({ behind: [], hasNewer: true });

  // The same bookmark, as the release before this one would have left it.
  const [place] = Object.values(bookmark.postponed);
  const later = new Backlogs({ ...bookmark, postponed: { [-FORMAT_VERSION]: place } }, uses);
  const { ofVersion } = later;
  expect(ofVersion.unread.after).toEqual(cursorAt(first));
  await later.reread([second, asVersion(third, FORMAT_VERSION - 1)], cursorAt(first), [ofVersion]);
  expect(ofVersion.first.event.head.id).toBe('2.0');
  later.shift(ofVersion);
  expect(later.postponed).toEqual({});
  expect(uses.setAside.add).not.toHaveBeenCalled();
});
