import { sharedHookjet, succeeded } from '../support';

const { api } = sharedHookjet();

/** Clients that are generated from the document call routes by these. */
const RELEASED = [
  'publishEvent',
  'publishEventBatch',
  ...Object.entries({
    Audit: ['list'],
    Deliveries: ['list', 'readStats', 'read'],
    Endpoints: ['create', 'list', 'show', 'update', 'remove', 'reveal', 'rotate'],
    EventTypes: ['list', 'export'],
    Events: ['list', 'read'],
    Import: ['run'],
    Keys: ['create', 'list', 'show', 'update', 'remove'],
    PortalLinks: ['create'],
    ProducerKeys: ['create', 'list', 'remove'],
    Profiles: ['list', 'show', 'put'],
    Reseal: ['reseal'],
    Resend: ['redeliver', 'retry', 'test', 'recover', 'listRecoveries', 'readRecovery'],
    Status: ['status', 'setAside'],
    Users: ['list', 'put', 'show', 'remove'],
    Verification: ['read'],
    Workspaces: ['list', 'put', 'show', 'remove'],
  }).flatMap(([things, verbs]) => verbs.map((verb) => `${things}_${verb}`)),
];

test('the OpenAPI document has every operation id that was released', async () => {
  const { paths } = await succeeded(api.get('/openapi.json'));
  const ids = Object.values<object>(paths).flatMap((operations) =>
    Object.values(operations).map(({ operationId }) => operationId),
  );
  expect(RELEASED.filter((id) => !ids.includes(id))).toEqual([]);
});
