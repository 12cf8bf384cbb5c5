import type { Schemas } from '@hookjet/api-types';
import type { UseFormReturnType } from '@mantine/form';
import type { Algorithm, Endpoint, Scope } from '../../api/types';
import { perSecond, typedRate, type TypedRate } from '../rate';

/** How the API writes a stored secret. Sent back unchanged, it keeps that secret. */
export const MASK = '********';

export interface HeaderRow {
  key: string;
  name: string;
  value: string;
  savedName?: string;
}

/** A saved value belongs to its header's name, and does not follow a new one. */
export const keepsItsName = ({ name, savedName }: HeaderRow): boolean =>
  name.trim().toLowerCase() === savedName?.toLowerCase();

export const isSame = (one: unknown, other: unknown): boolean =>
  JSON.stringify(one) === JSON.stringify(other);

/** An endpoint as the form holds it. Fields have the API's names, so its faults find them. */
export interface Draft {
  url: string;
  name: string;
  description: string;
  scope: Scope;
  signature: Algorithm;
  allEvents: boolean;
  event_types: string[];
  filter: string;
  ordered: boolean;
  rate_limit: TypedRate;
  headers: HeaderRow[];
  usesOauth: boolean;
  oauth: Record<'token_url' | 'client_id' | 'client_secret' | 'scope' | 'audience', string>;
  usesTls: boolean;
  tls: Record<'cert' | 'key' | 'ca', string>;
}

export type DraftForm = UseFormReturnType<Draft>;

export function draftOf(endpoint: Partial<Endpoint> & Pick<Endpoint, 'scope'>): Draft {
  const { event_types: types = [], oauth, tls } = endpoint;
  return {
    url: endpoint.url ?? '',
    name: endpoint.name ?? '',
    description: endpoint.description ?? '',
    scope: endpoint.scope,
    signature: endpoint.signature ?? 'hmac',
    allEvents: types.length === 0,
    event_types: [...types],
    filter: endpoint.filter ?? '',
    ordered: endpoint.ordered ?? false,
    rate_limit: typedRate(endpoint.rate_limit ?? null),
    headers: Object.entries(endpoint.headers ?? {}).map(([name, value]) => ({
      key: name,
      name,
      value,
      savedName: name,
    })),
    usesOauth: Boolean(oauth),
    oauth: {
      token_url: oauth?.token_url ?? '',
      client_id: oauth?.client_id ?? '',
      client_secret: oauth?.client_secret ?? '',
      scope: oauth?.scope ?? '',
      audience: oauth?.audience ?? '',
    },
    usesTls: Boolean(tls),
    tls: { cert: tls?.cert ?? '', key: tls?.key ?? '', ca: tls?.ca ?? '' },
  };
}

export function settingsOf(draft: Draft): Schemas['CreateEndpoint'] {
  const headers = draft.headers.filter(({ name, value }) => name || value);
  return {
    url: draft.url.trim(),
    name: draft.name.trim() || null,
    description: draft.description.trim() || null,
    scope: draft.scope,
    signature: draft.signature,
    event_types: draft.allEvents ? [] : draft.event_types,
    filter: draft.filter.trim() || null,
    ordered: draft.ordered,
    rate_limit: perSecond(draft.rate_limit),
    headers: Object.fromEntries(headers.map(({ name, value }) => [name.trim(), value])),
    oauth: draft.usesOauth ? draft.oauth : null,
    tls: draft.usesTls ? draft.tls : null,
  };
}

/** Only what was edited, so that what a stricter profile would now refuse can stay. */
export function changesBetween(before: Draft, after: Draft): Schemas['UpdateEndpoint'] {
  const old: Record<string, unknown> = settingsOf(before);
  return Object.fromEntries(
    Object.entries(settingsOf(after)).filter(([name, value]) => !isSame(value, old[name])),
  );
}
