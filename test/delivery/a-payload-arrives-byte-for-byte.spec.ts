import { Webhook } from 'standardwebhooks';
import { sharedHookjet, startReceiver } from '../support';
import { connectProducers, eventAsJson, TRANSPORTS } from '../support/producers';

const hookjet = sharedHookjet();
const LIMIT = 1024 * 1024;
let producers, receiver, workspace, endpoint;

beforeAll(async () => {
  producers = await connectProducers(hookjet, hookjet.natsUrl);
  receiver = await startReceiver();
  workspace = await hookjet.api.createWorkspace();
  endpoint = await workspace.createEndpoint({ url: receiver.url });
});
afterAll(() => Promise.all([producers.close(), receiver.close()]));

async function arrival({ id }, path = '/hook') {
  const where = ({ headers, target }) => headers['webhook-id'] === id && target === path;
  return (await receiver.waitFor(1, { where }))[0];
}

describe.each(TRANSPORTS)('by %s', (transport) => {
  it.each([
    '{"id":9007199254740993,"p":1.10,"e":1E+400,"z":-0}',
    '{ "odd" :\t[ 1 ,\r\n 2 ] , "twice":1,"twice":2\n}',
    '{"escaped":"\\u00e9\\/\\u0000\\ud800","plain":"é"}',
    '{"emoji":"🚀👩‍🔬","漢字":"注文を受け付けました"}',
    '{"__proto__":{"admin":true},"constructor":{"prototype":1}}',
    '{}',
  ])('%j is sent as it was written, signed, with its length in bytes', async (data) => {
    const occurred_at = '2026-09-28T12:00:04+02:00';
    const receipt = await producers.publish(
      transport,
      workspace.event({ occurred_at, data: Buffer.from(data) }),
    );
    const { text, body, headers } = await arrival(receipt);
    expect(text).toBe(
      `{"id":"${receipt.id}","type":"thing.happened","timestamp":"2026-09-28T10:00:04.000Z","data":${data}}`,
    );
    expect(headers['content-length']).toBe(String(body.length));
    expect(() => new Webhook(endpoint.secret).verify(body, headers)).not.toThrow();
  });

  it('each addition is spliced in for its own endpoint only', async () => {
    const own = await hookjet.api.createWorkspace();
    const user_id = await own.createUser();
    await own.createEndpoint({ url: `${receiver.origin}/workspace` });
    await own.createEndpoint({ url: `${receiver.origin}/user`, scope: 'user', user_id });
    const receipt = await producers.publish(
      transport,
      own.event({
        data: Buffer.from('\n{"p":1.10}\n'),
        workspace_data: Buffer.from('{"all": 2.20}'),
        recipients: [
          { user_id: 'another', data: { mine: 0 } },
          { user_id, data: Buffer.from('{"mine":3.30}') },
        ],
      }),
    );
    expect((await arrival(receipt, '/workspace')).text).toMatch(
      /,"data":\{"p":1\.10,"all": 2\.20\}\}$/,
    );
    expect((await arrival(receipt, '/user')).text).toMatch(/,"data":\{"p":1\.10,"mine":3\.30\}\}$/);
  });

  it('an event at the size limit is delivered, and one a byte over is refused', async () => {
    const padded = (pad) => workspace.event({ data: { pad } });
    const pad = 'é'.repeat(1000) + 'x'.repeat(LIMIT - 2000 - eventAsJson(padded('')).length);
    const over = await producers.publish(transport, padded(`${pad}x`));
    expect(over.error).toMatchObject({
      code: 'PAYLOAD_TOO_LARGE',
      detail: expect.stringContaining(`${LIMIT}`),
    });
    expect(over.status).toBe({ rest: 413, grpc: 8 }[transport]);

    const request = await arrival(await producers.publish(transport, padded(pad)));
    expect(request.json().data.pad === pad).toBe(true);
  });
});

it.each(['application/x-www-form-urlencoded', 'Application/JSON; charset=UTF-8'])(
  'a body with a byte-order mark and line ends, labelled %s, is read like any other',
  async (label) => {
    const text = `\ufeff${JSON.stringify(workspace.event({ data: { a: 'é' } }), null, 1).replaceAll('\n', '\r\n')}\r\n`;
    const { body } = await hookjet.api.post('/v1/events', text, {
      headers: { 'content-type': label },
    });
    expect((await arrival(body)).json().data).toEqual({ a: 'é' });
  },
);
