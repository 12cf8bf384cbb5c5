import { CloudEvent, HTTP, type Message } from 'cloudevents';
import {
  type Json,
  type Receiver,
  sharedHookjet,
  startReceiver,
  until,
  type Workspace,
} from '../support';
import { sampleData } from '../support/json-samples';

const { api } = sharedHookjet();
const BATCH = { 'content-type': 'Application/CloudEvents-Batch+JSON; charset=UTF-8' };
let receiver: Receiver;
let workspace: Workspace;

beforeAll(async () => {
  receiver = await startReceiver();
  workspace = await api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
});
afterAll(() => receiver.close());

const eventOf = (more: object = {}) =>
  new CloudEvent({ source: '/billing', type: 'invoice.paid', workspace: workspace.id, ...more });

const send = ({ headers, body }: Message, path = '/v1/events') =>
  api.post(path, Buffer.from((body as string) ?? ''), { headers: headers as Json });

async function arrival(id: string) {
  return (await receiver.waitFor(1, { where: ({ headers }) => headers['webhook-id'] === id }))[0];
}

describe.each(['structured', 'binary'] as const)('in %s mode', (mode) => {
  it("an event is delivered under an id of the profile's, and logged under its subject", async () => {
    const [time, subject] = ['2026-09-28T10:00:04.000Z', `facture n° 17 ${mode}`];
    const event = eventOf({ time, subject, data: { invoice: 17 }, knativebrokerttl: 255 });
    const { status, body } = await send(HTTP[mode](event));
    expect([status, body]).toEqual([202, { id: expect.stringMatching(/^evt_/), duplicate: false }]);
    expect((await arrival(body.id)).json()).toEqual({
      ...{ id: body.id, type: 'invoice.paid', timestamp: time, data: { invoice: 17 } },
    });
    const [logged] = await until(async () => {
      const found = await api.list(`${workspace.path}/events`, { reference: subject });
      return found.length > 0 && found;
    });
    expect(logged.id).toBe(body.id);
  });

  it('data that the SDK was given as bytes arrives as those, and none as an empty object', async () => {
    const data = '{ "id":9007199254740993, "p":1.10,"e":"\\u00e9\\ud800é🚀","p":-0 }';
    const given = await send(HTTP[mode](eventOf({ data: Buffer.from(data) })));
    expect((await arrival(given.body.id)).text).toContain(`"data":${data}}`);
    const none = await send(HTTP[mode](eventOf()));
    expect((await arrival(none.body.id)).json().data).toEqual({});
  });

  it('a refusal names the attribute', async () => {
    const event = new CloudEvent({ source: '/billing', type: 'a.b', subject: 'x'.repeat(300) });
    const { status, body } = await send(HTTP[mode](event));
    expect(status).toBe(422);
    expect(body.errors.map(({ location }) => location)).toEqual(['workspace', 'subject']);
  });

  it('an event can be for its recipients only', async () => {
    const own = await api.createWorkspace();
    const user_id = await own.createUser();
    await own.createEndpoint({ url: `${receiver.origin}/workspace` });
    await own.createEndpoint({ url: `${receiver.origin}/user`, scope: 'user', user_id });
    const recipients = `other,${user_id}`;
    const event = eventOf({ workspace: own.id, audience: 'recipients', recipients });
    expect((await arrival((await send(HTTP[mode](event))).body.id)).target).toBe('/user');
    await own.waitForDelivery({ state: 'succeeded' });
    expect(await own.deliveries()).toHaveLength(1);
  });
});

it('any JSON arrives byte for byte, in every mode', async () => {
  const check = async (data: string) => {
    const written = () =>
      eventOf({ data: 'DATA' })
        .toString()
        .replace('"DATA"', () => data);
    const answers = await Promise.all([
      send({ ...HTTP.binary(eventOf()), body: data }),
      send({ ...HTTP.structured(eventOf()), body: written() }),
      send({ headers: BATCH, body: `[${written()}]` }),
    ]);
    for (const { body } of answers) {
      expect((await arrival(body.id ?? body.results[0].id)).text).toContain(`"data":${data}}`);
    }
  };
  await Promise.all(sampleData().map(check));
});

it('source and id detect a repeat, whatever the mode', async () => {
  const event = eventOf({ id: 'order/17', data: { n: 1 } });
  const { id } = (await send(HTTP.structured(event))).body;
  expect((await send(HTTP.binary(event))).body).toEqual({ id, duplicate: true });
  expect((await send(HTTP.binary(event.cloneWith({ source: '/shop' })))).body.duplicate).toBe(
    false,
  );
  expect((await send(HTTP.binary(event.cloneWith({ data: { n: 2 } })))).body).toMatchObject({
    status: 409,
    detail: expect.stringContaining('id: "order/17" was used for an event that differs in data'),
  });
});

it.each(['/v1/events', '/v1/events/batch'])('a batch at %s has a result for each', async (path) => {
  // Together they are over the limit of one event.
  const data = `{"p": 1.10, "pad":"${'x'.repeat(600_000)}"}`;
  const large = () => eventOf({ data: 'DATA' }).toString().replace('"DATA"', data);
  const first = large();
  const events = [
    first,
    eventOf({ workspace: 'none-such' }),
    eventOf({ data: [] }),
    large(),
    first,
  ];
  const { status, body } = await send({ headers: BATCH, body: `[${events.join(',\n')}]` }, path);
  expect(status).toBe(202);
  expect(body.results).toMatchObject([
    { duplicate: false },
    { error: { code: 'WORKSPACE_NOT_FOUND' } },
    { error: { detail: 'data: must be a JSON object' } },
    { duplicate: false },
    { id: body.results[0].id, duplicate: true },
  ]);
  expect((await arrival(body.results[3].id)).text.endsWith(`"data":${data}}`)).toBe(true);
  expect((await send({ headers: BATCH, body: '[]' }, path)).body).toEqual({ results: [] });
});

it('the media type decides before the headers, and only JSON is taken', async () => {
  const event = eventOf({ data: { n: 1 } });
  const { headers, body } = HTTP.structured(event);
  const both = await send({ headers: { ...HTTP.binary(event).headers, ...headers }, body });
  expect((await arrival(both.body.id)).json().data).toEqual({ n: 1 });
  const avro = await send({ headers: { 'content-type': 'application/cloudevents+avro' }, body });
  expect(avro.body.errors).toMatchObject([{ location: 'Content-Type' }]);
});
