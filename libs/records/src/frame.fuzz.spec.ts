import { NewerRecord } from '@hookjet/errors';
import fc from 'fast-check';
import { anyPlace, damaged, fuzz } from '../../../test/support/fuzz';
import {
  decodeEventsRecord,
  decodeFact,
  decodeFrame,
  decodeHeld,
  decodePack,
  encodeEventsRecord,
  encodeFact,
  encodeFrame,
  encodeHeld,
  encodePack,
  FORMAT_VERSION,
  UnreadableRecord,
} from '.';

const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
const few = (item) => fc.array(item, { maxLength: 3 });
const record = (fields) => fc.record(fields, { noNullPrototype: true });
const kind = (name, fields) => record({ kind: fc.constant(name), ...fields });
const text = fc.oneof(fc.string({ maxLength: 6 }), fc.constantFrom('\0', '\ud800', '漢🚀', '"\\'));
const number = fc.maxSafeNat();
const flag = maybe(fc.constant(true));
const bytes = fc.uint8Array({ maxLength: 20 }).map((each) => Buffer.from(each));
const stamp = fc.constantFrom(
  '019b76daa800000000aabbccddeeff00',
  '019b76daa801000001aabbccddeeff00',
);

const origin = { workspace: number, acceptance: stamp, id: text, type: text, occurredAt: number };
const event = record({
  head: record({ ...origin, reference: maybe(text), retract: flag }),
  data: bytes,
  workspaceData: maybe(bytes),
  recipients: few(record({ userId: text, data: maybe(bytes) })),
});
const delivery = record({
  ...{ workspace: number, endpoint: number, stamp, acceptance: stamp, alias: maybe(number) },
  ...{ eventId: text, eventType: text, bodyKey: text, messageId: maybe(text) },
});
const progress = fc.oneof(
  fc.constant({ attempt: 1, step: 0, runStartedAt: 0x019b76daa800 }),
  record({ attempt: number, step: number, runStartedAt: number, dueAt: maybe(number) }),
);
const pending = record({
  ...{ delivery, progress, revision: number, body: bytes },
  ...{ cancelled: flag, manual: flag, once: flag, traceparent: maybe(fc.constant('00-ab-cd-01')) },
});
const decision = record({
  ...{ ...origin, outcome: fc.constantFrom('routed', 'held'), reason: maybe(text) },
  ...{ recipients: maybe(few(text)), filtered: maybe(few(number)) },
});
const update = record({
  ...{ delivery, state: fc.constantFrom('failed', 'dead'), attemptCount: number },
  ...{ nextAttemptAt: maybe(number), deadReason: maybe(fc.constant('gone')) },
  attempt: maybe(
    record({
      number,
      startedAt: number,
      responseExcerpt: text,
      requestHeaders: record({ 'webhook-id': text, 'X-Own': text }),
    }),
  ),
});
const pause = record({ workspace: number, endpoint: number, change: fc.constant('paused') });
const pack = kind('pack', {
  sharedRevision: number,
  decisions: few(decision),
  deliveries: few(pending),
});

const FORMATS = {
  events: [encodeEventsRecord, decodeEventsRecord],
  held: [encodeHeld, decodeHeld],
  pack: [encodePack, decodePack],
  fact: [encodeFact, decodeFact],
};
const of = (format, values) => fc.tuple(fc.constant(format), values);
const records = fc.oneof(
  of('events', kind('events', { events: few(event) })),
  of('events', kind('marker', { workspace: number, revision: number })),
  of('held', record({ event, place: fc.tuple(number, number), dueAt: number })),
  of('pack', pack),
  of('fact', pack),
  of('fact', kind('updates', { deliveries: few(update), endpoints: few(pause) })),
  of('fact', kind('set_aside', { stream: text, sequence: number, reason: text, at: number })),
);
const frames = records.map(([format, value]) => FORMATS[format][0](value));

/** Gives the bytes to every decoder, and notes what came of it. Any other error is thrown. */
function decodeAnyhow(frame: Buffer, seen: Set<string>): void {
  for (const [, decode] of Object.values(FORMATS)) {
    try {
      decode(frame);
    } catch (error) {
      const isNewer = error instanceof NewerRecord && frame[0] > FORMAT_VERSION;
      if (!isNewer && !(error instanceof UnreadableRecord)) throw error;
      seen.add(isNewer ? 'newer' : 'unreadable');
      continue;
    }
    seen.add('read');
    // What is read is a part of the frame, whatever its lengths claim.
    const { blobs } = decodeFrame(frame);
    const claimed = blobs.reduce((sum, blob) => sum + 4 + blob.length, 5 + frame.readUInt32BE(1));
    if (frame.includes('deflated')) expect(claimed).toBeLessThanOrEqual(frame.length);
    else expect(claimed).toBe(frame.length);
  }
}

test('every kind of record comes back as it was written', () => {
  fuzz(records, ([format, value]) => {
    const [encode, decode] = FORMATS[format];
    expect(decode(encode(value))).toEqual(value);
  });
});

test("damaged bytes are read, or are bad data or a later release's record", () => {
  const lengths = ['\xff\xff\xff\xff', '\x7f\xff\xff\xff', '\0\0\0\0', '\0\0\0\x01'];
  const seen = new Set<string>();
  fuzz(damaged(frames, [...lengths, ...'\x02"[]{},9-', 'null']), (frame) => {
    decodeAnyhow(frame, seen);
  });
  expect([...seen]).toEqual(expect.arrayContaining(['read', 'unreadable']));
});

test('so is a sound frame with a part of its head replaced', () => {
  const others = fc.constantFrom(
    ...[undefined, null, true, -1, 0.5, 2 ** 40, '', 'length', '__proto__', [], [null], [[]], {}],
    ...[{ toString: 1 }, { length: 2 ** 32 }, { progress: 1 }, { acceptance: 1 }],
  );
  const placesIn = (value) =>
    typeof value === 'object' && value !== null
      ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
      : [];
  const seen = new Set<string>();
  fuzz(fc.tuple(frames, anyPlace, others), ([frame, place, other]) => {
    const { head, blobs } = decodeFrame<object>(frame);
    const places = placesIn(head);
    const [owner, key] = places[place % places.length];
    owner[key] = other;
    decodeAnyhow(encodeFrame(head, blobs), seen);
  });
  expect(seen).toEqual(new Set(['read', 'unreadable']));
});

test.each([0, 1, 2, 3])('zeros after version %i are not cut into a million parts', (version) => {
  const frame = Buffer.alloc(4_000_001).fill(version, 0, 1);
  const cuts = jest.spyOn(frame, 'subarray');
  expect(() => decodeFrame(frame)).toThrow(
    version > FORMAT_VERSION ? NewerRecord : UnreadableRecord,
  );
  expect(cuts.mock.calls.length).toBeLessThan(2);
});

test("a later version inside a held event's frame is damage", () => {
  const inner = encodeFrame({ kind: 'events', events: [] }).fill(FORMAT_VERSION + 1, 0, 1);
  expect(() => decodeHeld(encodeFrame({ place: [1, 0] }, [inner]))).toThrow(UnreadableRecord);
});
