import { connect as connectHttp2 } from 'node:http2';
import { connect } from 'node:net';
import { status } from '@grpc/grpc-js';
import { closeLater, startHookjet, until, type Hookjet, type Workspace } from '../support';

// How long these take, and in how much memory, is measured by the benchmark. Here each
// answer shows that the limit was applied before the work: the rest of the input is never looked at.
const MB = 1024 * 1024;

let hookjet: Hookjet;
let ws: Workspace;

beforeAll(async () => {
  hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' });
  ws = await hookjet.api.createWorkspace();
});

/** Sends the head of a request and the first bytes of its body, and then nothing. */
function stalledPost(path: string, key: string, size: number, sent: number) {
  const socket = connect(Number(new URL(hookjet.url).port), '127.0.0.1').on('error', () => {});
  closeLater(() => void socket.destroy());
  socket.write(`POST ${path} HTTP/1.1\r\nhost: a\r\nx-api-key: ${key}\r\n`);
  socket.write(`content-length: ${size}\r\n\r\n${' '.repeat(sent)}`);
  const upload = { answer: '' };
  socket.on('data', (bytes) => (upload.answer += bytes));
  return upload;
}

/** A gRPC call in raw bytes. With a `size` over the message's, it stalls. */
function rawCall(path: string, key: string, message: Buffer, size = message.length) {
  const session = connectHttp2(`http://${hookjet.grpcAddress}`).on('error', () => {});
  closeLater(() => session.destroy());
  const headers = { ':method': 'POST', ':path': path, 'content-type': 'application/grpc' };
  const stream = session.request({ ...headers, 'x-api-key': key }).on('error', () => {});
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(size, 1);
  stream.resume().write(Buffer.concat([prefix, message]));
  if (size === message.length) stream.end();
  const call = { status: undefined, detail: '' };
  const note = (fields) => {
    if (!fields['grpc-status']) return;
    call.status = Number(fields['grpc-status']);
    call.detail = decodeURIComponent(fields['grpc-message']);
  };
  stream.on('response', note).on('trailers', note);
  return call;
}

const ended = (call) => until(() => call.status !== undefined && call);
const BATCH = '/hookjet.v1.Events/PublishBatch';

test.each(['/v1/import', '/v1/events/batch'])('%s checks the key before the body', async (path) => {
  const upload = stalledPost(path, 'wrong', 15 * MB, 10);
  expect(await until(() => upload.answer)).toMatch(/^HTTP\/1.1 401/);
});

test('gRPC checks the key before the message, and takes no large one without a key', async () => {
  const call = await ended(rawCall(BATCH, 'wrong', Buffer.alloc(10), 15 * MB));
  expect(call.status).toBe(status.UNAUTHENTICATED);
  const health = await ended(
    rawCall('/grpc.health.v1.Health/Check', '', Buffer.alloc(MB), 15 * MB),
  );
  expect(health.status).toBe(status.RESOURCE_EXHAUSTED);
});

test.each([
  ['PublishBatch', '0a00', 8_000_000, 'events: is over the limit of 1000'],
  ['Publish', '3a00', 400_000, 'recipients: is over the limit of 10000'],
])('gRPC %s counts before it decodes', async (method, entry, count, detail) => {
  const junk = Buffer.from('0aff', 'hex');
  const message = Buffer.concat([Buffer.alloc(2 * count, entry, 'hex'), junk]);
  const call = await ended(rawCall(`/hookjet.v1.Events/${method}`, hookjet.operatorKey, message));
  expect(call).toEqual({
    status: status.INVALID_ARGUMENT,
    detail: expect.stringContaining(detail),
  });
});

test.each([
  ['/v1/events/batch', 'events', 'over the limit of 1000 events'],
  ['/v1/import', 'workspaces', 'over the limit of 500000 JSON values'],
])('%s counts before it parses', async (path, list, detail) => {
  const { body } = await hookjet.api.post(path, `{"${list}":[${'{},'.repeat(5_000_000)}junk]}`);
  expect(body.detail).toContain(detail);
});

test.each([
  ['headers', (many) => ({ headers: many })],
  ['body', (many) => many],
  ['name', (many) => ({ name: [many] })],
])(
  'an object with 60,000 members in %s is refused for its size alone',
  async (location, fields) => {
    const many = Object.fromEntries(Array.from({ length: 60_000 }, (_, n) => [`h${n}`, '']));
    const { body } = await hookjet.api.post(`${ws.path}/endpoints`, { url: 7, ...fields(many) });
    expect(body.errors).toEqual([
      { location, message: expect.stringContaining('too many entries') },
    ]);
  },
);

test("a customer's body is counted before it is parsed", async () => {
  const text = `{"url":"","event_types":[${'0,'.repeat(400_000)}junk]}`;
  const { status, body } = await hookjet.api.post(`${ws.path}/endpoints`, text);
  expect([status, body.errors[0].location]).toEqual([422, 'event_types']);
});

test.each([
  ['envelope', (many) => ({ envelope: many })],
  ['workspace_envelope', (many) => ({ workspace_envelope: many })],
  ['test_event.data', (many) => ({ test_event: { data: many } })],
])("a profile's %s is refused for its size alone", async (location, fields) => {
  const many = Object.fromEntries(Array.from({ length: 9000 }, (_, n) => [`h${n}`, '{id}']));
  const { body } = await hookjet.api.put('/v1/profiles/crowded', fields(many));
  expect(body.errors).toEqual([{ location, message: expect.stringContaining('at most 16384') }]);
});

test('an import stops reading at its hundredth fault', async () => {
  const endpoints = Array.from({ length: 100_000 }, () => ({}));
  const { body } = await hookjet.api.post('/v1/import', { workspaces: [{ id: 'a', endpoints }] });
  expect(body.detail).toMatch(/^workspaces\[0\].endpoints\[0\].url: is required.* and 97 more$/);
});

test('stalled uploads are turned away, and large requests still get through', async () => {
  const { operatorKey: key, api } = hookjet;
  const times = (start) => Array.from({ length: 12 }, start);
  const batches = times(() => stalledPost('/v1/events/batch', key, 15 * MB, MB));
  const imports = times(() => stalledPost('/v1/import', key, 15 * MB, MB));
  const calls = times(() => rawCall(BATCH, key, Buffer.alloc(2 * MB), 15 * MB));
  // The cap has room for four of a kind.
  const open = (uploads) => uploads.filter((each) => !each.answer && !each.status).length;
  await until(() => open(batches) + open(calls) <= 4 && open(imports) <= 4);
  for (const { answer } of [...batches, ...imports].filter((each) => each.answer)) {
    expect(answer).toMatch(/^HTTP\/1.1 503.*retry-after/is);
  }
  expect(calls.map((call) => call.status)).toContain(status.UNAVAILABLE);

  const events = Array.from({ length: 10 }, () =>
    ws.event({ data: { text: 'x'.repeat(900_000) } }),
  );
  const answers = await Promise.all([
    api.post('/v1/events/batch', { events }),
    api.post('/v1/import', `{"workspaces": []}${' '.repeat(9 * MB)}`),
  ]);
  expect(answers.map((answer) => answer.status)).toEqual([202, 200]);
});
