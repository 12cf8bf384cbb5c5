import { CreateEndpoint, UpdateEndpoint } from '../../management';
import { isObject, Problem } from '../../http';
import { type FieldNames, translateInput } from '../translate-input';

export const WEBHOOK_FIELDS: FieldNames = {
  url: 'url',
  enabled_events: 'event_types',
  description: 'description',
  status: 'status',
  scope: 'scope',
};

/** `failed` is missing, because only the sender may set it. */
const STATUSES = new Map<unknown, string>([
  ['active', 'active'],
  ['inactive', 'disabled'],
]);

/** Null counts as absent. In `/v1` it would clear `event_types`, and so subscribe to everything. */
function fieldsOf(body: unknown = {}): Record<string, unknown> {
  if (!isObject(body)) throw Problem.field('body', 'must be a JSON object');
  const fields = Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
  if (fields.status !== undefined && !STATUSES.has(fields.status)) {
    throw Problem.field('status', 'must be one of active, inactive');
  }
  return { ...fields, status: STATUSES.get(fields.status) };
}

export function creationOf(body: unknown): Promise<CreateEndpoint> {
  const fields = fieldsOf(body);
  const missing = ['url', 'enabled_events'].filter((name) => fields[name] === undefined);
  if (missing.length > 0) {
    throw Problem.invalid(missing.map((location) => ({ location, message: 'Field required' })));
  }
  return translateInput(CreateEndpoint, fields, WEBHOOK_FIELDS);
}

export function changeOf(body: unknown): Promise<UpdateEndpoint> {
  return translateInput(UpdateEndpoint, fieldsOf(body), WEBHOOK_FIELDS);
}
