import type { LogMessage } from '@hookjet/broker';
import { FORMAT_VERSION, type WorkspaceUid } from '@hookjet/records';
import fc from 'fast-check';
import { ReadingProgress } from './reading-progress';

const cursor = (sequence: number) => ({ sequence, time: new Date(1000).toISOString() });

it('takes each event once and in order, through any outages and restarts', () => {
  const steps = fc.array(
    fc.record({
      size: fc.integer({ min: 1, max: 5 }),
      unloadable: fc.subarray([1, 2, 3]),
      stillWaiting: fc.subarray([1, 2, 3]),
      then: fc.constantFrom('continue', 'reread', 'restart'),
    }),
  );
  const streams = fc.array(fc.constantFrom(1, 2, 3), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(streams, steps, (stream, script) => {
      const taken: number[] = [];
      let progress = new ReadingProgress({ postponed: {} });
      let position = progress.begin(() => false)?.sequence ?? 0;
      const read = (size: number, unloadable: number[]) => {
        const end = Math.min(stream.length, position + size);
        for (let sequence = position + 1; sequence <= end; sequence++) {
          const workspace = stream[sequence - 1] as WorkspaceUid;
          if (
            !progress.wants(workspace, { sequence, time: 1000, data: Buffer.of(1) } as LogMessage)
          )
            continue;
          if (!unloadable.includes(workspace)) taken.push(sequence);
          else progress.postpone(workspace, sequence > 1 ? cursor(sequence - 1) : undefined);
        }
        if (end > position) progress.advance(cursor((position = end)));
      };
      for (const { size, unloadable, stillWaiting, then } of script) {
        read(size, unloadable);
        if (then === 'restart')
          progress = new ReadingProgress(JSON.parse(JSON.stringify(progress.bookmark)));
        if (then !== 'continue')
          position = progress.begin((workspace) => stillWaiting.includes(workspace))?.sequence ?? 0;
      }
      position = progress.begin(() => false)?.sequence ?? 0;
      read(stream.length, []);

      for (const workspace of [1, 2, 3]) {
        const own = (sequence: number) => stream[sequence - 1] === workspace;
        expect(taken.filter(own)).toEqual(stream.map((_, index) => index + 1).filter(own));
      }
      expect(progress.bookmark.postponed).toEqual({});
    }),
    { seed: 7, numRuns: 2000 },
  );
});

it('leaves a newer record for the first owner that can read it, and repeats nothing else', () => {
  const message = (sequence: number, version: number) =>
    ({ sequence, time: 1000, data: Buffer.of(version) }) as LogMessage;
  const older = new ReadingProgress({ cursor: cursor(1), postponed: {} });
  older.postponeNewer(message(2, FORMAT_VERSION + 1), cursor(1));
  older.advance(cursor(3));
  expect(new ReadingProgress(older.bookmark).begin(() => false)).toEqual(cursor(3));

  // The same bookmark, as the release before this one would have left it.
  const [place] = Object.values(older.bookmark.postponed);
  const later = new ReadingProgress({ cursor: cursor(3), postponed: { [-FORMAT_VERSION]: place } });
  expect(later.begin(() => false)).toEqual(cursor(1));
  const messages = [message(2, FORMAT_VERSION), message(3, FORMAT_VERSION - 1)];
  expect(messages.map((each) => later.wants(7 as WorkspaceUid, each))).toEqual([true, false]);
  later.advance(cursor(3));
  expect(later.bookmark.postponed).toEqual({});
});
