import Ajv2020 from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { type Json, sharedHookjet, startReceiver, succeeded } from '../support';

const { api } = sharedHookjet();
const TYPE = 'invoice.paid';
const invoice = {
  name: TYPE,
  schema: {
    type: 'object',
    required: ['lines'],
    additionalProperties: false,
    properties: { lines: { type: 'array', items: { $ref: '#/$defs/line' } } },
    $defs: { line: { type: 'object', properties: { quantity: { type: 'integer' } } } },
  },
  example: { lines: [{ quantity: 2 }] },
};
const BODY_SCHEMA = `catalog#/webhooks/${TYPE}/post/requestBody/content/application~1json/schema`;

test.concurrent.each([
  ['the standard envelope', {}],
  ['a flat envelope', { envelope: { data: null, '...': '{data}' } }],
  [
    'another envelope for workspace endpoints',
    { workspace_envelope: { timestamp: '{occurred_at_unix}', id: null, team: '{workspace_id}' } },
  ],
])('with %s, real requests fit the exported OpenAPI', async (_name, profile) => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace({ profile: { ...profile, event_types: [invoice] } });
  const user_id = await workspace.createUser();
  await workspace.createEndpoint({ url: receiver.url });
  await workspace.createEndpoint({ url: `${receiver.url}/user`, scope: 'user', user_id });

  const wrong = { lines: [{ quantity: 2 }, { quantity: 'two' }] };
  const refused = await api.post('/v1/events', workspace.event({ type: TYPE, data: wrong }));
  expect([refused.status, refused.body.errors[0].location]).toEqual([422, 'data.lines.1.quantity']);
  await workspace.publish({
    type: TYPE,
    data: invoice.example,
    workspace_data: { margin: 1 },
    recipients: [{ user_id, data: { share: 2 } }],
  });

  const document = await succeeded(api.get(`${workspace.path}/event-types/openapi`));
  expect(document.openapi).toBe('3.1.0');
  const ajv = addFormats(new Ajv2020({ strict: false })).addSchema(document, 'catalog');
  const { parameters, requestBody } = document.webhooks[TYPE].post;
  expect(ajv.validate(BODY_SCHEMA, requestBody.content['application/json'].example)).toBe(true);
  const promised = parameters.map(({ name }: Json) => name.toLowerCase());
  expect(promised).toContain('webhook-signature');

  for (const { headers, text } of await receiver.waitFor(2)) {
    expect(Object.keys(headers)).toEqual(expect.arrayContaining(promised));
    ajv.validate(BODY_SCHEMA, JSON.parse(text));
    expect(ajv.errors).toBeNull();
    expect(ajv.validate(BODY_SCHEMA, JSON.parse(text.replace(':2}]', ':"two"}]')))).toBe(false);
  }
});
