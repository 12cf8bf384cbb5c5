import { setImmediate as settle } from 'node:timers/promises';
import type { EndpointUid, Stamp } from '@hookjet/records';
import { LedgerEntry } from './ledger-entry';
import { QueueLedger } from './queue-ledger';

const STAMP = 'a' as Stamp;
const ENDPOINTS = Array.from({ length: 12 }, (_, index) => (index + 1) as EndpointUid);

/** An owner whose pages hold a few lines, and which crashes after `writesLeft` of its writes. */
async function ownerOf(pages: Map<string, string>) {
  const owner = { writesLeft: Infinity };
  const write = (action: () => unknown) =>
    new Promise<void>((resolve) => owner.writesLeft-- > 0 && resolve(void action()));
  const table = {
    load: async () => new Map([...pages].map(([key, json]) => [key, JSON.parse(json)])),
    put: (key: string, page: object) => write(() => pages.set(key, JSON.stringify(page))),
    delete: (key: string) => write(() => pages.delete(key)),
  };
  const state = { table: (name) => (name === 'ledger' ? table : { load: async () => new Map() }) };
  const clock = { after: () => ({ cancel() {} }) };
  const ledger = new QueueLedger(
    state as never,
    { maxMessageBytes: 1600 } as never,
    clock as never,
  );
  await ledger.takeOver(Promise.resolve(ENDPOINTS.map((endpoint) => ({ endpoint }) as never)), {
    has: () => false,
  });
  return Object.assign(owner, { ledger });
}

describe('when a line outgrows its page', () => {
  it.each([1, 2, 3])('a crash after %i writes of a save forgets no other', async (writes) => {
    const pages = new Map<string, string>();
    const first = await ownerOf(pages);
    for (const endpoint of ENDPOINTS) finishOneOf(first.ledger, endpoint, 1);
    await settle();
    expect(pages.size).toBeGreaterThan(1);

    for (const sequence of [2, 3, 4, 5]) finishOneOf(first.ledger, 1, sequence);
    first.writesLeft = writes;
    void first.ledger.close();
    await settle();

    const { ledger } = await ownerOf(pages);
    const others = ENDPOINTS.slice(1);
    expect(others.map((each) => ledger.find(each)?.finishedIn(1, STAMP))).toEqual(
      others.map(() => [0]),
    );
  });
});

function finishOneOf(ledger: QueueLedger, endpoint: number, sequence: number): void {
  ledger.of(endpoint as EndpointUid).noteFinished(sequence, STAMP, 0);
}

describe('a recount counts a message once', () => {
  const inDoubt = () =>
    new LedgerEntry(
      ENDPOINTS[0],
      { changed() {}, finished() {} },
      {
        endpoint: ENDPOINTS[0],
        surplus: 0,
      },
    );
  /** Of two messages, with ten deliveries each. */
  const countAfter = async (after: number) =>
    after < 2 ? { sequence: after + 1, deliveries: 10 } : undefined;

  it('if its write is confirmed after the count began', async () => {
    const entry = inDoubt();
    const recount = entry.recountIfInDoubt(2, countAfter);
    entry.noteStored({ sequence: 2, deliveries: 10 });
    await recount;
    expect(entry.surplus).toBe(18);
  });

  it("if it was stored after the stream's end was asked for", async () => {
    const entry = inDoubt();
    entry.noteStored({ sequence: 2, deliveries: 10 });
    await entry.recountIfInDoubt(1, countAfter);
    expect(entry.surplus).toBe(18);
  });
});
