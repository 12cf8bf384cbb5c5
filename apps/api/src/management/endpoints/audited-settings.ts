import type { EndpointCredentials } from '@hookjet/egress';
import type { FieldChange } from '@hookjet/storage';
import { type Audited, changesBetween, Hidden } from '../audit/field-changes';
import { metadataFields } from '../audit/metadata-fields';
import type { Draft } from './draft';

/** An endpoint at one moment. Credentials that a change does not touch may be left out. */
interface EndpointSetup {
  readonly columns: Draft['columns'];
  readonly credentials?: EndpointCredentials;
}

const DEFAULTS: Audited = {
  event_types: [],
  ordered: false,
  suspended: false,
  status: 'active',
  signature: 'hmac',
};

const hidden = (value: string | undefined): Hidden | null =>
  value === undefined ? null : new Hidden(value);

/** A path or query often holds a token. */
function urlFields(field: string, text: string | undefined): Audited {
  if (text === undefined) return {};
  const { origin, pathname, search } = new URL(text);
  return { [field]: origin, [`${field}.path`]: new Hidden(pathname + search) };
}

function audited({ columns, credentials = {} }: EndpointSetup): Audited {
  const { headers = {}, login, oauth, tls } = credentials;
  return {
    name: columns.name,
    description: columns.description || null,
    ...urlFields('url', columns.url),
    'url.login': hidden(login),
    event_types: columns.eventTypes,
    filter: columns.filter,
    ordered: columns.ordered,
    rate_limit: columns.rateLimit,
    signature: columns.signature,
    profile: columns.profile,
    status: columns.status,
    disabled_reason: columns.disabledReason,
    suspended: columns.suspended,
    ...metadataFields(columns.metadata),
    ...Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [`headers.${name}`, hidden(value)]),
    ),
    ...urlFields('oauth.token_url', oauth?.tokenUrl),
    'oauth.client_id': oauth?.clientId,
    'oauth.client_secret': hidden(oauth?.clientSecret),
    'oauth.scope': oauth?.scope,
    'oauth.audience': oauth?.audience,
    'tls.cert': hidden(tls?.cert?.trim()),
    'tls.key': hidden(tls?.key?.trim()),
    'tls.ca': hidden(tls?.ca?.trim()),
  };
}

/** A path that comes or goes with its whole URL is no change of its own. */
const isWorthListing = ({ field, from, to }: FieldChange): boolean =>
  !['url.path', 'oauth.token_url.path'].includes(field) || (from !== null && to !== null);

export function endpointChanges(before: EndpointSetup, after: EndpointSetup): FieldChange[] {
  return changesBetween(audited(before), audited(after)).filter(isWorthListing);
}

/** How a new endpoint differs from the defaults. */
export function initialSettings({ columns, secrets: { credentials } }: Draft): FieldChange[] {
  return changesBetween(DEFAULTS, audited({ columns, credentials })).filter(isWorthListing);
}
