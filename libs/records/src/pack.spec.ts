import { kindOf, NewerRecord } from '@hookjet/errors';
import fc from 'fast-check';
import {
  decodeEventsRecord,
  decodeFact,
  decodeFrame,
  decodePack,
  deliveryId,
  encodeEventsRecord,
  encodeFact,
  encodeFrame,
  encodePack,
  type EndpointUid,
  FORMAT_VERSION,
  type PendingDelivery,
  newStamp,
  newUid,
  type Pack,
  parseDeliveryId,
  precedes,
  timeOf,
  UnreadableRecord,
  type WorkspaceUid,
} from './index';

const seeded = { seed: 20_260_101, numRuns: 200 };
const text = fc.string({ unit: 'binary' });
const bytes = fc.uint8Array({ maxLength: 200 }).map((each) => Buffer.from(each));
const workspace = newUid<WorkspaceUid>();

function pending(body: Buffer, eventId = 'e1', attempt = 1): PendingDelivery {
  const stamp = newStamp();
  const endpoint = newUid<EndpointUid>();
  return {
    delivery: {
      stamp,
      endpoint,
      workspace,
      acceptance: stamp,
      eventId,
      eventType: 't',
      bodyKey: 'w',
    },
    progress: { attempt, runStartedAt: timeOf(stamp), step: attempt - 1 },
    revision: 1,
    body,
  };
}

const packOf = (deliveries: PendingDelivery[]): Pack => ({
  kind: 'pack',
  sharedRevision: 3,
  decisions: [],
  deliveries,
});

const packs = fc
  .tuple(
    fc.array(bytes, { minLength: 1 }),
    fc.array(fc.tuple(fc.nat(), text, fc.integer({ min: 1 }))),
  )
  .map(([bodies, picks]) =>
    packOf(picks.map(([pick, id, attempt]) => pending(bodies[pick % bodies.length], id, attempt))),
  );

describe('a pack', () => {
  it('comes back as it was written, as work and as a fact', () => {
    fc.assert(
      fc.property(packs, (pack) => {
        expect(decodePack(encodePack(pack))).toEqual(pack);
        expect(decodeFact(encodePack(pack))).toEqual(pack);
      }),
      seeded,
    );
  });

  it('keeps the fields that few deliveries have', () => {
    const plain = pending(Buffer.from('{}'));
    const delivery = { ...plain.delivery, acceptance: newStamp(), alias: 7, messageId: 'm' };
    const progress = { ...plain.progress, dueAt: 5, lastFailedAt: 4 };
    const extras = [
      { delivery },
      { progress },
      { cancelled: true },
      { manual: true },
      { traceparent: 't' },
    ];
    const decision = {
      workspace,
      acceptance: newStamp(),
      id: 'e',
      type: 't',
      occurredAt: 1,
      outcome: 'routed',
    } as const;
    const details = [
      {},
      { reference: '' },
      { source: 'orders' },
      { audience: 'recipients' as const },
      { recipients: ['u'] },
      { collapsedInto: 'f' },
      { reason: 'r' },
      { filtered: [delivery.endpoint] },
    ];
    const pack = {
      ...packOf(extras.map((extra) => ({ ...plain, ...extra }))),
      decisions: details.map((detail) => ({ ...decision, ...detail })),
    };
    expect(decodePack(encodePack(pack))).toEqual(pack);
  });

  it('names each event once, in any order, and takes no other for it', () => {
    const [first, second] = ['first', 'second'].map((id) => pending(Buffer.from('{}'), id));
    const further = (like: PendingDelivery, own = {}) => ({
      ...like,
      delivery: { ...like.delivery, endpoint: newUid<EndpointUid>(), bodyKey: 'u', ...own },
    });
    const { acceptance } = second.delivery;
    const decisions = [
      { workspace, acceptance, id: 'second', type: 't', occurredAt: 1, outcome: 'routed' as const },
    ];
    const alike = [first, second, further(first), further(second)];
    const frame = encodePack({ ...packOf(alike), decisions });
    expect(frame.toString().match(/first|second/g)).toEqual(['second', 'first']);

    const others = [{ workspace: newUid() }, { eventId: 'x' }, { eventType: 'x' }, { alias: 7 }];
    const deliveries = [
      ...alike,
      ...others.flatMap((own) => [further(first, own), further(first)]),
    ];
    const pack = { ...packOf(deliveries), decisions };
    expect(decodePack(encodePack(pack))).toEqual(pack);
    const updates = {
      kind: 'updates',
      deliveries: deliveries.map(({ delivery }) => ({ delivery, state: 'dead', attemptCount: 1 })),
      endpoints: [],
    } as const;
    expect(decodeFact(encodeFact(updates))).toEqual(updates);
  });

  it('is refused wherever it is cut short', () => {
    fc.assert(
      fc.property(packs, fc.nat(), (pack, cut) => {
        const frame = encodePack(pack);
        expect(() => decodePack(frame.subarray(0, cut % frame.length))).toThrow(UnreadableRecord);
      }),
      seeded,
    );
  });

  it('stores a shared body once', () => {
    const body = Buffer.alloc(100_000, 'x');
    expect(encodePack(packOf([pending(body), pending(body), pending(body)])).length).toBeLessThan(
      102_000,
    );
  });

  it('is known for that of a later release, which damage is not', () => {
    const frame = encodePack(packOf([]));
    frame[0] = FORMAT_VERSION + 1;
    expect(() => decodePack(frame)).toThrow(NewerRecord);
    expect(() => decodePack(Buffer.from('not a record'))).toThrow(UnreadableRecord);
  });

  it('opens from the bytes of format 1', () => {
    const stamp = '019b76daa800000000aabbccddeeff00';
    const head = `{"kind":"pack","sharedRevision":0,"decisions":[],"jobs":[[[5,7,"${stamp}","e1","t","w"],4,0,{"progress":{"attempt":2,"runStartedAt":1,"step":1,"dueAt":9}}]]}`;
    const length = Buffer.from([1, 0, 0, head.length >> 8, head.length & 255]);
    const frame = Buffer.concat([length, Buffer.from(head), Buffer.from('\0\0\0\x02{}')]);
    const [{ delivery, progress, body }] = decodePack(frame).deliveries;
    expect([deliveryId(delivery), progress.dueAt, String(body)]).toEqual([
      `dlv_${stamp}00000000000007`,
      9,
      '{}',
    ]);
  });
});

describe('an events record', () => {
  it('keeps each payload with its owner', () => {
    const optional = fc.option(bytes, { nil: undefined });
    const events = fc.array(
      fc.record({
        head: text.map((id) => ({
          workspace,
          acceptance: newStamp(),
          id,
          type: 't',
          occurredAt: 1,
        })),
        data: bytes,
        workspaceData: optional,
        recipients: fc.array(fc.record({ userId: text, data: optional })),
      }),
      { maxLength: 4 },
    );
    fc.assert(
      fc.property(events, (each) => {
        const record = { kind: 'events', events: each } as const;
        expect(decodeEventsRecord(encodeEventsRecord(record))).toEqual(record);
      }),
      seeded,
    );
  });
});

it('a record with any part of its head replaced is read, or is bad data', () => {
  const sound = pending(Buffer.from('{}'), 'e1', 2);
  const { delivery } = sound;
  const head = { workspace, acceptance: delivery.stamp, id: 'e', type: 't', occurredAt: 1 };
  const event = { head, data: sound.body, recipients: [{ userId: 'u', data: sound.body }] };
  const decisions = [{ ...head, outcome: 'routed' as const, recipients: ['u'] }];
  const deliveries = [{ delivery, state: 'failed' as const, attemptCount: 1 }];
  const records = [
    [encodeEventsRecord({ kind: 'events', events: [event] }), decodeEventsRecord],
    [encodePack({ ...packOf([sound]), decisions }), decodeFact],
    [encodeFact({ kind: 'updates', deliveries, endpoints: [] }), decodeFact],
  ] as const;
  const others = [null, 7, 'x', [], [null], {}, { toString: 1 }];
  const variants = (value: unknown): unknown[] => [
    ...others,
    ...Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, part]) =>
      variants(part).map((other) =>
        Object.assign(structuredClone(value) as object, { [key]: other }),
      ),
    ),
  ];

  const errors = records.flatMap(([record, decode]) => {
    const { head, blobs } = decodeFrame(record);
    return variants(head).map((each) => {
      try {
        return decode(encodeFrame(each, blobs)) && 'read';
      } catch (error) {
        if (kindOf(error) === 'own_fault') throw error;
        return kindOf(error);
      }
    });
  });
  expect(new Set(errors)).toEqual(new Set(['read', 'bad_data']));
});

describe('ids', () => {
  it('stamps sort in the order made, even if the clock goes back', () => {
    const now = Date.now();
    const stamps = [now, now, now - 5000, now + 1].map((time) => newStamp(time));
    expect([...new Set(stamps)].sort()).toEqual(stamps);
  });

  it('a delivery id names its delivery', () => {
    const { stamp, endpoint } = pending(Buffer.alloc(0)).delivery;
    expect(parseDeliveryId(deliveryId({ stamp, endpoint }))).toEqual({ stamp, endpoint });
    expect(parseDeliveryId(deliveryId({ stamp, endpoint, alias: 42 }))).toEqual({ alias: 42 });
    expect(parseDeliveryId('dlv_nonsense')).toBeUndefined();
  });

  it('an event in a stream that started again does not precede an old marker', () => {
    const stamp = newStamp();
    expect(precedes(3, stamp, { sequence: 900, time: timeOf(stamp) })).toBe(true);
    expect(precedes(3, stamp, { sequence: 900, time: timeOf(stamp) - 60_000 })).toBe(false);
  });
});
