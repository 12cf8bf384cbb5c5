import type { Fault } from '@hookjet/profiles';
import { draftOf, type EventDraft, type EventLimits } from './draft';
import { checkUtf8, isObject, type JsonObject, parseJson } from './json';
import { invalid, Refusal, shortened, tooLarge } from './refusal';
import { type Container, nameOf, scanContainer, scanLevel, type Span } from './scanner';

export interface BatchLimits extends EventLimits {
  readonly maxBatchEvents: number;
  readonly maxBatchBytes: number;
}

/** Room for a byte-order mark and line ends, which do not count towards a size limit. */
export const MARGIN_BYTES = 1024;

const EVENT_FIELDS = new Set([
  'workspace',
  'type',
  'id',
  'idempotency_key',
  'reference',
  'occurred_at',
  'data',
  'recipients',
  'remove_recipients',
  'workspace_data',
  'collapse_key',
  'retract',
]);
const RECIPIENT_FIELDS = new Set(['user_id', 'data']);
const BATCH_FIELDS = new Set(['events']);

type Level = Container<Span>;

/**
 * With no fault, `Object.keys(value)` lists the members in the order of the text, since no known
 * name is an integer. That pairs names with spans without decoding any.
 */
function checkNames(json: Buffer, level: Level, value: JsonObject, known: Set<string>): Fault[] {
  const names = Object.keys(value);
  if (names.length === level.children.length && names.every((name) => known.has(name))) return [];
  const unknown = names.filter((name) => !known.has(name));
  if (unknown.length > 0) {
    return unknown.map((name) => ({ location: shortened(name), message: 'is not a known field' }));
  }
  const written = level.children.map((member) => nameOf(json, member));
  return names
    .filter((name) => written.indexOf(name) !== written.lastIndexOf(name))
    .map((location) => ({ location, message: 'appears more than once' }));
}

function memberOf(level: Level, value: JsonObject, name: string): Span | undefined {
  return value[name] === undefined ? undefined : level.children[Object.keys(value).indexOf(name)];
}

function bytesOf(json: Buffer, span: Span | undefined): Buffer | undefined {
  return span && json.subarray(span.start, span.end);
}

function readRecipientData(
  json: Buffer,
  list: Span,
  values: readonly unknown[],
): (Buffer | undefined)[] | Refusal {
  const found: (Buffer | undefined)[] = [];
  const { children } = scanContainer(json, list.start, list.start, scanLevel);
  for (const [index, level] of children.entries()) {
    const value = values[index];
    if (!isObject(value)) continue;
    const [fault] = checkNames(json, level, value, RECIPIENT_FIELDS);
    if (fault) return invalid([{ ...fault, location: `recipients.${index}.${fault.location}` }]);
    found[index] = bytesOf(json, memberOf(level, value, 'data'));
  }
  return found;
}

function eventAt(
  json: Buffer,
  level: Level,
  fields: unknown,
  limits: EventLimits,
): EventDraft | Refusal {
  const badText = checkUtf8(json.subarray(level.start, level.end), 'The event');
  if (badText) return badText;
  if (!isObject(fields)) return invalid([{ location: 'event', message: 'must be a JSON object' }]);
  const faults = checkNames(json, level, fields, EVENT_FIELDS);
  if (faults.length > 0) return invalid(faults);

  const list = memberOf(level, fields, 'recipients');
  const { recipients } = fields;
  const recipientData =
    list && Array.isArray(recipients) && recipients.length <= limits.maxRecipients
      ? readRecipientData(json, list, recipients)
      : [];
  if (recipientData instanceof Refusal) return recipientData;
  return draftOf(
    {
      fields,
      size: level.end - level.start,
      depth: level.depth,
      data: bytesOf(json, memberOf(level, fields, 'data')),
      workspaceData: bytesOf(json, memberOf(level, fields, 'workspace_data')),
      recipientData,
    },
    limits,
  );
}

/** The draft's payloads share memory with `json`. */
export function readEvent(json: Buffer, limits: EventLimits): EventDraft | Refusal {
  if (json.length > limits.maxEventBytes + MARGIN_BYTES)
    return tooLarge('event', limits.maxEventBytes);
  const parsed = parseJson(json, 'The event');
  if (parsed instanceof Refusal) return parsed;
  return eventAt(json, scanLevel(json, parsed.start), parsed.value, limits);
}

export function checkBatchLength(length: number, limit: number): Refusal | undefined {
  if (length <= limit) return undefined;
  const message = `has ${length} entries, over the limit of ${limit} events in a batch`;
  return invalid([{ location: 'events', message }]);
}

/** Only a fault of the batch as a whole refuses it. A bad event is refused in its place. */
export function readBatch(json: Buffer, limits: BatchLimits): (EventDraft | Refusal)[] | Refusal {
  const parsed = parseJson(json, 'The batch');
  if (parsed instanceof Refusal) return parsed;
  const { value, start } = parsed;
  if (!isObject(value) || !Array.isArray(value.events)) {
    return invalid([{ location: 'events', message: 'is required, as an array' }]);
  }
  const events: readonly unknown[] = value.events;
  const tooMany = checkBatchLength(events.length, limits.maxBatchEvents);
  if (tooMany) return tooMany;

  const batch = scanContainer(json, start, start, (_, listStart, nameStart) =>
    scanContainer(json, listStart, nameStart, scanLevel),
  );
  if (batch.end - batch.start > limits.maxBatchBytes)
    return tooLarge('batch', limits.maxBatchBytes);
  const faults = checkNames(json, batch, value, BATCH_FIELDS);
  if (faults.length > 0) return invalid(faults);
  return batch.children
    .flatMap((list) => list.children)
    .map((level, index) => eventAt(json, level, events[index], limits));
}
