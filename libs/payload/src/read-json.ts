import type { Fault } from '@hookjet/profiles';
import { draftOf, type EventDraft, type EventLimits, UNPARSED } from './draft';
import { namesIn } from './event-names';
import {
  checkUtf8,
  isObject,
  type JsonObject,
  lengthOfMark,
  type ParsedJson,
  parseJson,
  startOfValue,
} from './json';
import { invalid, MAX_FAULTS, Refusal, shortened, tooLarge } from './refusal';
import { type Container, nameOf, scanContainer, scanFields, type Span } from './scanner';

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
  'audience',
  'remove_recipients',
  'workspace_data',
  'collapse_key',
  'retract',
]);
const RECIPIENT_FIELDS = new Set(['user_id', 'data']);
const DATA = '"data"';

type Level = Container<Span>;

/**
 * With no fault, `Object.keys(value)` lists the members in the order of the text, since no known
 * name is an integer. That pairs names with spans without decoding any.
 */
export function checkNames(
  json: Buffer,
  level: Level,
  value: JsonObject,
  known: Set<string>,
): Fault[] {
  const names = Object.keys(value);
  if (names.length === level.children.length && names.every((name) => known.has(name))) return [];
  const unknown = names.filter((name) => !known.has(name));
  if (unknown.length > 0) {
    return unknown
      .slice(0, MAX_FAULTS)
      .map((name) => ({ location: shortened(name), message: 'is not a known field' }));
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

/** Of the list at `start`, which was parsed as `values`. What is no list, or too long, is left to `draftOf`. */
export function readRecipientData(
  json: Buffer,
  start: number,
  values: unknown,
  { maxRecipients }: EventLimits,
): (Buffer | undefined)[] | Refusal {
  if (!Array.isArray(values) || values.length > maxRecipients) return [];
  const found: (Buffer | undefined)[] = [];
  const { children } = scanContainer(json, start, start, scanFields);
  for (const [index, level] of children.entries()) {
    const value: unknown = values[index];
    if (!isObject(value)) continue;
    const [fault] = checkNames(json, level, value, RECIPIENT_FIELDS);
    if (fault) return invalid([{ ...fault, location: `recipients.${index}.${fault.location}` }]);
    found[index] = bytesOf(json, memberOf(level, value, 'data'));
  }
  return found;
}

const isData = (json: Buffer, { nameStart, start, isValidObject }: Span): boolean =>
  isValidObject === true &&
  json.toString('latin1', nameStart, Math.min(start, nameStart + DATA.length)) === DATA;

/** Parses the text from `from` to `to`, which has the event at `level`. Valid `data` is left unparsed. */
export function parseFields(
  json: Buffer,
  level: Level,
  { from, to, what }: { from: number; to: number; what: string },
): Pick<ParsedJson, 'value'> | Refusal {
  const data = level.children.find((member) => isData(json, member));
  if (data && data.end <= to) {
    try {
      const text = `${json.toString('utf8', from, data.start)}{}${json.toString('utf8', data.end, to)}`;
      const value = JSON.parse(text) as Record<string, unknown>;
      value.data = UNPARSED;
      return { value };
    } catch {
      // The whole text is parsed, so that the refusal has the fault's true position.
    }
  }
  return parseJson(json.subarray(from, to), what, 0);
}

export function eventAt(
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
  const recipientData = list ? readRecipientData(json, list.start, fields.recipients, limits) : [];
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

function parseEvent(json: Buffer, limits: EventLimits): EventDraft | Refusal {
  if (json.length > limits.maxEventBytes + MARGIN_BYTES)
    return tooLarge('event', limits.maxEventBytes);
  const level = scanFields(json, startOfValue(json));
  const text = { from: lengthOfMark(json), to: json.length, what: 'The event' };
  const parsed = parseFields(json, level, text);
  return parsed instanceof Refusal ? parsed : eventAt(json, level, parsed.value, limits);
}

/** The draft's payloads share memory with `json`. */
export function readEvent(json: Buffer, limits: EventLimits): EventDraft | Refusal {
  const reading = parseEvent(json, limits);
  return reading instanceof Refusal ? reading.naming(namesIn(json)) : reading;
}
