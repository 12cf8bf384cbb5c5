import { hash } from 'node:crypto';
import type { Fault } from '@hookjet/profiles';
import { draftOf, type EventDraft, type EventLimits } from '../draft';
import { isAbsent, type JsonObject, type Payload, readPayload } from '../json';
import { readRecipientData } from '../read-json';
import { invalid, Refusal, shortened } from '../refusal';

/** Each attribute that stands for a field of a plain event, with that field. */
const FIELDS = {
  workspace: 'workspace',
  type: 'type',
  subject: 'reference',
  time: 'occurred_at',
  audience: 'audience',
  recipients: 'recipients',
  removerecipients: 'remove_recipients',
  workspacedata: 'workspace_data',
  collapsekey: 'collapse_key',
  retract: 'retract',
};

/** All that are read. As the specification allows, any other is passed over. */
export const ATTRIBUTES: ReadonlySet<string> = new Set([
  ...['specversion', 'id', 'source', 'datacontenttype', 'traceparent'],
  ...Object.keys(FIELDS),
]);

/** An attribute is a scalar, so these have their list or object as JSON text. */
export const JSON_ATTRIBUTES = ['recipients', 'removerecipients', 'workspacedata'] as const;

const ATTRIBUTE_OF = new Map(Object.entries(FIELDS).map(([name, field]) => [field, name]));
const JSON_TYPE = /^\s*[^\s/;]+\/([^\s;]+\+)?json\s*(;|$)/i;
const NO_DATA: Payload = { value: {}, bytes: Buffer.from('{}'), depth: 1 };
/** What a record spends on a recipient beyond their id and its comma. */
const BYTES_AROUND_A_RECIPIENT = 4;

/** A CloudEvent, whichever mode it came in. */
export interface CloudEvent {
  /** Those of `ATTRIBUTES` that it has. */
  readonly attributes: JsonObject;
  /** Bytes have yet to be parsed. */
  readonly data: Payload | Buffer | undefined;
  readonly size: number;
}

/** Passing over `Audience` or `collapse_key` as unknown would send an event where it should not go. */
export function faultOfName(name: string): Fault | undefined {
  const meant = name.toLowerCase().replace(/[_-]/g, '');
  if (meant === name || !ATTRIBUTES.has(meant)) return undefined;
  return { location: shortened(name), message: `is not a CloudEvents attribute: write ${meant}` };
}

function checkContext(attributes: JsonObject): Fault[] {
  const faults: Fault[] = [];
  if (attributes.specversion !== '1.0') {
    faults.push({ location: 'specversion', message: 'is required, as "1.0"' });
  }
  for (const location of ['id', 'source']) {
    const value = attributes[location];
    if (typeof value !== 'string' || !value)
      faults.push({ location, message: 'is required, as text' });
  }
  return faults;
}

function readData({ attributes, data }: CloudEvent): Payload | Refusal {
  if (!data) return NO_DATA;
  const type = attributes.datacontenttype;
  if (!isAbsent(type) && !(typeof type === 'string' && JSON_TYPE.test(type))) {
    const message =
      'must be a JSON type such as application/json; in binary mode it is Content-Type';
    return invalid([{ location: 'datacontenttype', message }]);
  }
  const payload = Buffer.isBuffer(data) ? readPayload(data, 'data') : data;
  return payload instanceof Refusal || payload.value !== null ? payload : NO_DATA;
}

function jsonIn(
  attributes: JsonObject,
  name: (typeof JSON_ATTRIBUTES)[number],
): Payload | Refusal | undefined {
  const text = attributes[name];
  const isJson = typeof text === 'string' && /^\s*[[{]/.test(text);
  return isJson ? readPayload(Buffer.from(text), name) : undefined;
}

/** A list of users may also come with commas between. */
function usersIn(value: unknown, entryOf: (id: string) => unknown): unknown {
  if (typeof value !== 'string') return value;
  return value.trim() === '' ? [] : value.split(',').map((id) => entryOf(id.trim()));
}

function keyOf({ source, id }: JsonObject): string | undefined {
  if (typeof source !== 'string' || typeof id !== 'string') return undefined;
  return `ce:${hash('sha256', JSON.stringify([source, id]), 'base64url')}`;
}

const isBooleanText = (value: unknown): boolean => value === 'true' || value === 'false';

function draftOfFields(event: CloudEvent, limits: EventLimits): EventDraft | Refusal {
  const { attributes } = event;
  const data = readData(event);
  if (data instanceof Refusal) return data;
  const listed = jsonIn(attributes, 'recipients');
  if (listed instanceof Refusal) return listed;
  const removed = jsonIn(attributes, 'removerecipients');
  if (removed instanceof Refusal) return removed;
  const added = jsonIn(attributes, 'workspacedata');
  if (added instanceof Refusal) return added;

  const recipients = listed?.value ?? usersIn(attributes.recipients, (user_id) => ({ user_id }));
  const recipientData = listed ? readRecipientData(listed.bytes, 0, recipients, limits) : [];
  if (recipientData instanceof Refusal) return recipientData;
  const { workspace, retract } = attributes;
  const fields = {
    ...Object.fromEntries([...ATTRIBUTE_OF].map(([field, name]) => [field, attributes[name]])),
    // An extension's type is lost in binary mode, so each spelling must mean the same.
    workspace: Number.isSafeInteger(workspace) ? String(workspace) : workspace,
    retract: isBooleanText(retract) ? retract === 'true' : retract,
    idempotency_key: keyOf(attributes),
    data: data.value,
    recipients,
    remove_recipients: removed?.value ?? usersIn(attributes.removerecipients, String),
    workspace_data: added?.value ?? attributes.workspacedata,
  };
  const unbracketed = !listed && Array.isArray(recipients) ? recipients.length : 0;
  return draftOf(
    {
      fields,
      size: event.size + unbracketed * BYTES_AROUND_A_RECIPIENT,
      depth: 1 + Math.max(data.depth, listed?.depth ?? 0, added?.depth ?? 0),
      data: data.bytes,
      workspaceData: added?.bytes,
      recipientData,
    },
    limits,
  );
}

const inAttributes = ({ location, message }: Fault): Fault => ({
  location: location.replace(/^\w+/, (field) => ATTRIBUTE_OF.get(field) ?? field),
  message,
});

/** The rules are those of a plain event, and a fault names the attribute. */
export function draftOfCloudEvent(event: CloudEvent, limits: EventLimits): EventDraft | Refusal {
  const { id, traceparent } = event.attributes;
  const faults = checkContext(event.attributes);
  const draft = draftOfFields(event, limits);
  if (draft instanceof Refusal) {
    return draft.errors ? invalid([...faults, ...draft.errors.map(inAttributes)]) : draft;
  }
  if (faults.length > 0) return invalid(faults);
  return {
    ...draft,
    cloudEventId: id as string,
    traceparent: typeof traceparent === 'string' ? traceparent : undefined,
  };
}
