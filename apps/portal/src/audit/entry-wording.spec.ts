import type { AuditEntry } from './entry';
import { plainText, storyOf } from './entry-wording';

const party = (type: string, name: string | null, deleted = false) => ({
  type,
  id: 'id_7',
  name,
  deleted,
});
const [ada, bob] = [{ ...party('user', 'Ada'), id: 'ada' }, party('user', 'Bob')];
const TARGETS = {
  endpoint: party('endpoint', 'Ledger'),
  user: bob,
  key: party('key', 'Deploys'),
  workspace: party('workspace', 'Acme'),
};
const MASK = '********';
const AT = '2027-01-02T10:00:00.000Z';

function tell(action: string, fields: object = {}) {
  const target = TARGETS[action.split('.')[0]] ?? party('job', null);
  const entry = { action, actor: { type: 'key' }, by: ada, target, changes: [], details: {} };
  const story = storyOf({ ...entry, created_at: AT, ...fields } as AuditEntry, 'Fellow');
  const lines = story.changes.map(
    ({ label, from, to, note }) => `${label}: ${note ?? [from, to].filter(Boolean).join(' → ')}`,
  );
  return { sentence: plainText(story.sentence), notes: story.notes.join(' '), lines };
}

const changed = (...changes: [string, unknown, unknown, boolean?][]) => ({
  changes: changes.map(([field, from, to, shortened]) => ({ field, from, to, shortened })),
});

test.each([
  ['endpoint.created', {}, 'Ada added the endpoint Ledger'],
  ['endpoint.updated', { on_behalf_of: bob }, 'Ada changed the endpoint Ledger on behalf of Bob'],
  [
    'endpoint.deleted',
    { by: null, on_behalf_of: bob },
    'Fellow deleted the endpoint Ledger on behalf of Bob',
  ],
  [
    'endpoint.updated',
    changed(['status', 'active', 'disabled'], ['disabled_reason', null, 'manual']),
    'Ada turned off the endpoint Ledger',
  ],
  [
    'endpoint.updated',
    changed(['suspended', true, false]),
    'Ada resumed sending for the endpoint Ledger',
  ],
  [
    'endpoint.disabled',
    { by: null, details: { reason: 'failing' } },
    'The endpoint Ledger was turned off automatically, because it kept failing',
  ],
  [
    'endpoint.creator_left',
    { by: null, user: bob, details: { reason: 'deactivated' } },
    'The endpoint Ledger lost its creator when Fellow deactivated Bob',
  ],
  ['endpoint.secret_revealed', {}, 'Ada viewed the signing secret of the endpoint Ledger'],
  ['endpoint.secret_rotated', {}, 'Ada rotated the signing secret of the endpoint Ledger'],
  ['endpoint.secret_revoked', {}, 'Ada revoked an old signing secret of the endpoint Ledger'],
  ['user.created', {}, 'Ada added Bob'],
  ['user.updated', changed(['active', true, false]), 'Ada deactivated Bob'],
  ['user.updated', changed(['admin', false, true]), 'Ada gave admin rights to Bob'],
  ['user.updated', changed(['name', 'B', 'Bob']), 'Ada changed the details of Bob'],
  ['user.deleted', {}, 'Ada deleted Bob'],
  ['key.created', { user: bob }, 'Ada created the API key Deploys belonging to Bob'],
  ['key.updated', changed(['active', false, true]), 'Ada reactivated the API key Deploys'],
  [
    'key.deleted',
    { target: party('key', null), user: bob },
    'Ada deleted an API key belonging to Bob',
  ],
  ['workspace.created', { by: null }, 'Fellow created the workspace Acme'],
  [
    'workspace.updated',
    changed(['webhooks_enabled', true, false]),
    'Ada turned off webhooks for the workspace Acme',
  ],
  [
    'workspace.imported',
    { details: { users: 2, keys: 0, endpoints: 1 } },
    'Ada imported 2 users and 1 endpoint into the workspace Acme',
  ],
  ['erasure.requested', {}, 'Ada asked for an erasure of events'],
  ['job.cancelled', { details: { kind: 'replay' } }, 'Ada cancelled a replay of events'],
  ['events.withdrawn', { details: { events: 500 } }, '500 events were withdrawn'],
  ['events.erased', { details: { events: 1200 } }, 'The content of 1,200 events was erased'],
])('%s is told in plain words, case %#', (action, fields, sentence) => {
  expect(tell(action, fields).sentence).toBe(sentence);
});

test('whatever has no name is still told apart', () => {
  const fields = {
    by: party('user', null, true),
    on_behalf_of: party('user', null),
    target: party('endpoint', null, true),
    details: { url: 'https://hooks.test' },
  };
  expect(tell('endpoint.created', fields)).toMatchObject({
    sentence: 'A former user (id_7) added the endpoint hooks.test on behalf of user id_7',
    notes: 'It has since been deleted.',
  });
});

test('settings have their old and new values, and secrets only what became of them', () => {
  const fields = changed(
    ['rate_limit', 10, 1 / 30],
    ['rate_limit', null, 1 / 3600],
    ['event_types', [], ['a.*', 'b']],
    ['event_types', [], ['c'], true],
    ['scopes', null, []],
    ['url.path', MASK, MASK],
    ['headers.X-Key', null, MASK],
    ['tls.ca', MASK, null],
    ['webhooks_disabled_reason', null, 'not_included'],
  );
  expect(tell('endpoint.updated', fields).lines).toEqual([
    'Rate limit: 10 requests a second → 2 requests a minute',
    'Rate limit: None set → 1 request an hour',
    'Events: All events → a.*, b',
    'Events: Those added include c.',
    'Permissions: All → None',
    'Path or query of the URL: Changed',
    'Header X-Key: Added',
    'Certificate authority: Removed',
    'Why webhooks are off: None → Not in the plan',
  ]);
});

test('something new has no old values', () => {
  const fields = changed(['name', null, 'Bob'], ['admin', false, true]);
  expect(tell('user.created', fields).lines).toEqual(['Role: Admin']);
});

test('an entry of the first release claims no more than it recorded', () => {
  expect(tell('user.updated', { details: { fields: ['active', 'email'] } })).toMatchObject({
    sentence: 'Ada changed the details of Bob',
    lines: ['Status, Email address: The values were not recorded'],
  });
  const details = { fields: ['status'], status: 'active' };
  expect(tell('endpoint.updated', { details }).sentence).toBe('Ada turned on the endpoint Ledger');
});

test('the notes say how it was done, and what came with it', () => {
  const rotation = { user: bob, key: TARGETS.key, details: { previous_secret_expires_at: AT } };
  expect(tell('endpoint.secret_rotated', rotation).notes).toBe(
    'The old secret stopped signing at once. Its owner is Bob. Done with the API key “Deploys”.',
  );
  const erasure = {
    actor: { type: 'portal' },
    details: { fields: ['since', 'until', 'event_ids'] },
  };
  expect(tell('erasure.requested', erasure).notes).toBe(
    'They were chosen by time and event ID. Done in the portal.',
  );
});
