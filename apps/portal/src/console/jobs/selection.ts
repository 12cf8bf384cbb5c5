import type { Schemas } from '@hookjet/api-types';
import type { FormErrors } from '@mantine/form';
import type { StartableKind } from './job-kinds';

/** What the form holds. The fields have the API's names, so that its faults find them. */
export interface Selection {
  event_types: string[];
  event_ids: string[];
  reference: string;
  recipient: string;
  producer_key_id: string;
  since: string;
  until: string;
  // For every kind but a replay.
  workspaces: string[];
  source: string;
  // For a replay.
  ws: string;
  id: string;
  only: 'missing' | 'all';
}

export interface JobRequest {
  readonly path: { readonly ws: string; readonly id: string };
  readonly body: Schemas['OperatorSelectionInput'] & Schemas['ReplayInput'];
}

/** Without the fields that are empty, or are for another kind. */
export function requestOf(kind: StartableKind, selection: Selection): JobRequest {
  const { workspaces, source, ws, id, only, ...shared } = selection;
  const fields = kind === 'replay' ? { ...shared, only } : { ...shared, workspaces, source };
  const given = Object.entries(fields)
    .map(([name, value]): [string, string | string[]] => [
      name,
      Array.isArray(value) ? value : value.trim(),
    ])
    .filter(([, value]) => value.length > 0);
  return { path: { ws: ws.trim(), id }, body: Object.fromEntries(given) };
}

export function errorsIn(kind: StartableKind, { ws, id, since, until }: Selection): FormErrors {
  const isReplay = kind === 'replay';
  return {
    ws: isReplay && !ws.trim() ? 'Enter a workspace’s ID' : null,
    id: isReplay && !id ? 'Choose an endpoint' : null,
    until: since && until && until <= since ? 'Must be later than From' : null,
  };
}
