import { HookjetClient } from '@hookjet/client';
import {
  eventIds,
  freePort,
  type Hookjet,
  type Receiver,
  startHookjet,
  startReceiver,
  until,
  type Workspace,
} from '../support';
import { holdLog } from '../support/fill';

let hookjet: Hookjet;
let workspace: Workspace;
let receiver: Receiver;

beforeAll(async () => (hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' })));

beforeEach(async () => {
  receiver = await startReceiver();
  workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url, ordered: true });
});

/** No line has an id. The first two are alike, and are two events all the same. */
const input = () =>
  [{}, {}, { id: null, idempotency_key: null }]
    .map((fields) => `${JSON.stringify(workspace.event(fields))} \r\n`)
    .join('');

const refusals = (code: string) => hookjet.metric('hookjet_events_refused_total', { code });

/** The endpoint is ordered, so whatever was accepted before a last event has come when that has. */
async function idsSent() {
  await until(() => workspace.publish({ id: 'last' }));
  await receiver.waitFor(1, { where: (request) => request.json().id === 'last' });
  return [...new Set(eventIds(receiver.requests))].slice(0, -1);
}

async function expectEachLineSentOnce({ code, stdout }: { code: number | null; stdout: string }) {
  const sent = await idsSent();
  expect(sent).toEqual(Array(3).fill(expect.stringMatching(/^evt_/)));
  expect([
    code,
    ...stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ]).toEqual([0, ...sent.map((id, at) => ({ line: at + 1, id, duplicate: false }))]);
}

test('hookjet publish sends no line twice when NATS stalls and then stores it', async () => {
  await hookjet.nats.freeze();
  const command = hookjet.launch(['publish', '-', '--json'], { input: input() });
  await until(() => refusals('BROKER_UNAVAILABLE')).finally(hookjet.nats.thaw);
  await expectEachLineSentOnce(await command.result);
});

test('nor when the answer is lost on the way back', async () => {
  const losses = ['reset', { status: 504, body: '<h1>Gateway timeout</h1>' }] as const;
  const gateway: Receiver = await startReceiver({
    reply: async ({ target, body }) => {
      const { status, text } = await hookjet.api.post(target, body);
      return losses[gateway.requests.length - 1] ?? { status, body: text };
    },
  });
  const env = { HOOKJET_URL: gateway.origin };
  await expectEachLineSentOnce(
    await hookjet.run(['publish', '-', '--json'], { input: input(), env }),
  );
});

test('but it does not wait for an address where nothing listens', async () => {
  const env = { HOOKJET_URL: `http://127.0.0.1:${await freePort()}` };
  const { code, stderr } = await hookjet.run(['publish', '-'], { input: input(), env });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^hookjet: .*cannot be reached/)]);
});

test('it and the client wait on a full broker, and it stops at the first batch past --wait', async () => {
  await hookjet.restart({ HOOKJET_STORAGE_LIMIT: '10MB' });
  const filler = await hookjet.api.createWorkspace();
  // Only what the log has yet to read can fill the broker for every workspace.
  const resumeLog = await holdLog(hookjet);
  const large = filler.event({ data: { text: 'x'.repeat(900_000) } });
  await until(async () => (await hookjet.api.post('/v1/events', large)).status === 503, {
    interval: 1,
  });

  const patient = hookjet.launch(['publish', '-', '--json', '--wait', '2m'], { input: input() });
  const client = new HookjetClient({ url: hookjet.url, key: hookjet.operatorKey });
  const receipts = Promise.all([
    client.publish(filler.event()),
    client.publishBatch([filler.event()]),
  ]);
  const many = `[${Array(1001).fill(`{"workspace":"${filler.id}","type":"t","data":{}}`)}]`;
  const impatient = await hookjet.run(['publish', '-', '--wait', '1s'], { input: many });
  expect(impatient.stderr).toMatch(/^Waiting: The broker is full\n.*Gave up/s);
  expect([impatient.code, impatient.stdout]).toEqual([
    1,
    '0 accepted, 0 duplicate, 1000 refused\n',
  ]);

  await until(() => patient.stderr.includes('Waiting'));
  await resumeLog();
  expect(await receipts).toMatchObject([{ duplicate: false }, [{ duplicate: false }]]);
  await expectEachLineSentOnce(await patient.result);
});
