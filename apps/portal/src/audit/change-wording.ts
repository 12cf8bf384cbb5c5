import { describeRate } from '../endpoints/rate';
import { count } from '../ui/wording';
import type { AuditEntry, Change, Party } from './entry';

/** One setting. It has either a `note`, or a `to` and, unless it is new, a `from`. */
export interface ChangeLine {
  readonly label: string;
  readonly from?: string;
  readonly to?: string;
  readonly note?: string;
}

type Value = Change['to'];

interface Wording {
  readonly label: string;
  /** For null, or an empty list. */
  readonly none?: string;
  readonly words?: Readonly<Record<string, string>>;
  readonly number?: (value: number) => string;
}

const HIDDEN = '********';
const ON_OR_OFF = { true: 'On', false: 'Off' };
const ROLE_NAMES = {
  admin: 'Admin',
  provisioner: 'Provisioner',
  support: 'Support',
  viewer: 'Viewer',
};

const SETTINGS: Readonly<Record<string, Wording>> = {
  name: { label: 'Name' },
  description: { label: 'Description' },
  url: { label: 'Server' },
  'url.path': { label: 'Path or query of the URL' },
  'url.login': { label: 'User name and password in the URL' },
  event_types: { label: 'Events', none: 'All events' },
  filter: { label: 'Filter' },
  ordered: { label: 'Delivery in order', words: ON_OR_OFF },
  rate_limit: { label: 'Rate limit', none: 'None set', number: describeRate },
  signature: { label: 'Signature', words: { hmac: 'Shared secret', ed25519: 'Public key' } },
  profile: { label: 'Webhook format', none: 'The workspace’s' },
  status: { label: 'Status', words: { active: 'On', disabled: 'Off' } },
  disabled_reason: {
    label: 'Why it is off',
    words: { manual: 'Turned off by hand', failing: 'It kept failing', gone: 'Its URL is gone' },
  },
  suspended: { label: 'Sending', words: { true: 'Suspended', false: 'Not suspended' } },
  headers: { label: 'Headers' },
  oauth: { label: 'OAuth' },
  'oauth.token_url': { label: 'OAuth token server' },
  'oauth.token_url.path': { label: 'Path or query of the OAuth token URL' },
  'oauth.client_id': { label: 'OAuth client ID' },
  'oauth.client_secret': { label: 'OAuth client secret' },
  'oauth.scope': { label: 'OAuth scope' },
  'oauth.audience': { label: 'OAuth audience' },
  tls: { label: 'Certificates' },
  'tls.cert': { label: 'Client certificate' },
  'tls.key': { label: 'Private key' },
  'tls.ca': { label: 'Certificate authority' },
  email: { label: 'Email address' },
  admin: { label: 'Role', words: { true: 'Admin', false: 'Member' } },
  active: { label: 'Status', words: { true: 'Active', false: 'Deactivated' } },
  read_only: { label: 'Access', words: { true: 'Read only', false: 'Read and change' } },
  scopes: { label: 'Permissions' },
  role: { label: 'Role', words: ROLE_NAMES },
  workspaces: { label: 'Workspaces' },
  external_id: { label: 'ID in events' },
  webhooks_enabled: { label: 'Webhooks', words: ON_OR_OFF },
  webhooks_disabled_reason: {
    label: 'Why webhooks are off',
    words: { manual: 'Turned off by hand', not_included: 'Not in the plan' },
  },
  workspace_scope_enabled: { label: 'Endpoints for the whole workspace', words: ON_OR_OFF },
  ingest_limit: {
    label: 'Limit on new events',
    none: 'None set',
    number: (limit) => `${count(limit, 'event')} a second`,
  },
};

/** The provider's own people know these by the names that they wrote. */
const AS_WRITTEN: readonly Party['type'][] = ['profile', 'source'];

function wordingOf(field: string, { type }: Party): Wording {
  if (AS_WRITTEN.includes(type)) return { label: field };
  if (field.startsWith('metadata.'))
    return { label: `Metadata “${field.slice('metadata.'.length)}”` };
  if (field.startsWith('headers.')) return { label: `Header ${field.slice('headers.'.length)}` };
  return SETTINGS[field] ?? { label: 'Another setting' };
}

function valueOf(field: string, wording: Wording, value: Value): string {
  const { none = 'None', words, number = String } = wording;
  // A key with no list has every permission, and one with an empty list has none.
  if (value === null) return field === 'scopes' ? 'All' : none;
  if (typeof value === 'object') return value.join(', ') || none;
  if (typeof value === 'number') return number(value);
  return words?.[String(value)] ?? (String(value) || none);
}

function lineOf({ field, from, to, shortened }: Change, target: Party, isNew: boolean): ChangeLine {
  const wording = wordingOf(field, target);
  const { label } = wording;
  if (from === HIDDEN || to === HIDDEN) {
    return { label, note: from === null ? 'Added' : to === null ? 'Removed' : 'Changed' };
  }
  if (shortened && (Array.isArray(from) || Array.isArray(to))) {
    const some = (verb: string, items: Value): string[] =>
      Array.isArray(items) && items.length > 0 ? [`${verb} ${items.join(', ')}.`] : [];
    const parts = [...some('Those removed include', from), ...some('Those added include', to)];
    return { label, note: parts.join(' ') };
  }
  return {
    label,
    from: isNew ? undefined : valueOf(field, wording, from),
    to: valueOf(field, wording, to),
  };
}

/** A reason that comes or goes with its switch says nothing more, unless it is an unusual one. */
function goesWithoutSaying({ field, from, to }: Change): boolean {
  return field.endsWith('disabled_reason') && (to === null || (from === null && to === 'manual'));
}

export const changesWorthTelling = ({ changes }: AuditEntry): Change[] =>
  changes.filter((change) => !goesWithoutSaying(change));

export function changeLines(entry: AuditEntry): ChangeLine[] {
  const { action, changes, details } = entry;
  const isNew = action.endsWith('.created');
  if (action.endsWith('.updated') && changes.length === 0) {
    // The first release kept only which settings were saved.
    if (details.fields?.join() === 'status') return [];
    const labels = (details.fields ?? []).flatMap((field) => SETTINGS[field]?.label ?? []);
    const note = 'The values were not recorded';
    return labels.length > 0 ? [{ label: labels.join(', '), note }] : [];
  }
  // The sentence has the name of something new, unless it has been renamed since.
  const isTold = ({ field, to }: Change): boolean =>
    isNew && field === 'name' && (to === entry.target.name || to === HIDDEN);
  return changesWorthTelling(entry)
    .filter((change) => !isTold(change))
    .map((change) => lineOf(change, entry.target, isNew));
}
