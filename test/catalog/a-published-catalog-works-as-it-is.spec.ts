import Ajv2020 from 'ajv/dist/2020';
import { type Json, sharedHookjet, succeeded } from '../support';

const { api } = sharedHookjet();
const typed = (schema: object) => ({ event_types: [{ name: 'a.b', schema }] });

async function publisher(profile: object) {
  const workspace = await api.createWorkspace({ profile });
  const publish = async (data: object, type = 'a.b') => {
    const { status, body } = await api.post('/v1/events', workspace.event({ type, data }));
    return body.errors?.[0].location ?? status;
  };
  return { workspace, publish };
}

test.each([
  ['a price', { multipleOf: 0.01 }, 19.99, 19.999],
  ['a pattern with a needless escape', { pattern: '^\\d{4}\\-\\d{2}$' }, '2026-01', '2026'],
  ['nullable without a type', { allOf: [{ type: 'string' }], nullable: true }, null, 1],
  ['a bound of draft-04', { minimum: 0, exclusiveMinimum: true }, 1, 0],
])('%s means what its author meant', async (_, value, good, bad) => {
  const { publish } = await publisher(typed({ properties: { value } }));
  expect([await publish({ value: good }), await publish({ value: bad })]).toEqual([
    202,
    'data.value',
  ]);
});

test('a mistyped keyword is refused with its mend', async () => {
  const { status, body } = await api.put('/v1/profiles/mistyped', typed({ requierd: ['a'] }));
  expect([status, body.errors]).toEqual([
    422,
    [{ location: 'event_types.0.schema.requierd', message: expect.stringContaining('"required"') }],
  ]);
});

test('many types share definitions, and each is listed with those that it needs', async () => {
  const user = { required: ['login'], description: 'x'.repeat(30_000) };
  const event_types = Array.from({ length: 224 }, (_, index) => ({
    name: `type.${index}`,
    schema: {
      $schema: 'http://json-schema.org/draft-04/schema#',
      properties: { sender: { $ref: '#/definitions/user' } },
    },
  }));
  const { workspace, publish } = await publisher({
    definitions: { user, unused: {} },
    event_types,
  });
  expect(await publish({ sender: { login: 'ann' } }, 'type.223')).toBe(202);
  expect(await publish({ sender: {} }, 'type.0')).toBe('data.sender.login');

  const route = `${workspace.path}/event-types`;
  const first = await succeeded(api.get(route));
  const second = await succeeded(api.get(`${route}?cursor=${first.next_cursor}`));
  expect([first.data.length + second.data.length, second.next_cursor]).toEqual([224, null]);
  const brief = await succeeded(api.get(`${route}?schemas=false`));
  expect(brief.data.map(({ schema }: Json) => schema)).toEqual(Array(224).fill(undefined));

  const [{ schema }, ...others] = (await succeeded(api.get(`${route}?name=type.7`))).data;
  expect([Object.keys(schema.$defs), others]).toEqual([['user'], []]);
  const fits = new Ajv2020({ strict: false }).compile(schema);
  expect([fits({ sender: { login: 'ann' } }), fits({ sender: {} })]).toEqual([true, false]);
  expect((await succeeded(api.get(`${route}?name=none`))).data).toEqual([]);
});

test('a catalog may be larger than the body of other requests', async () => {
  const definitions = Object.fromEntries(
    Array.from({ length: 500 }, (_, index) => [
      `d${index}`,
      { description: 'x'.repeat(4000), required: ['a'] },
    ]),
  );
  const { publish } = await publisher({ definitions, ...typed({ $ref: '#/definitions/d499' }) });
  expect([await publish({ a: 1 }), await publish({})]).toEqual([202, 'data.a']);
});

test('the events of a batch share one allowance of work', async () => {
  const { workspace } = await publisher(
    typed({ properties: { twice: { pattern: '^(a+)+\\1$' } } }),
  );
  const costly = workspace.event({ type: 'a.b', data: { twice: `${'a'.repeat(60)}!` } });
  const events = [...Array<object>(500).fill(costly), workspace.event({ type: 'a.b', data: {} })];
  const { results } = await succeeded(api.post('/v1/events/batch', { events }));
  expect(results.map(({ id }: Json) => id !== undefined)).toEqual([
    ...Array(500).fill(false),
    true,
  ]);
});

test('a batch of costly events that fit is taken whole', async () => {
  const { workspace } = await publisher(typed({ properties: { list: { uniqueItems: true } } }));
  const list = Array.from({ length: 20_000 }, (_, n) => ({ n }));
  expect(await workspace.publishMany(10, () => ({ type: 'a.b', data: { list } }))).toHaveLength(10);
});

// Last, since a server that fails it answers nothing afterwards.
test('data that would take for ever to check is answered', async () => {
  const { publish } = await publisher(
    typed({ properties: { name: { pattern: '^(\\w+\\s?)*$' }, twice: { pattern: '^(a+)+\\1$' } } }),
  );
  const text = `${'a'.repeat(60)}!`;
  expect([await publish({ name: text }), await publish({ twice: text })]).toEqual([
    'data.name',
    'data',
  ]);
});
