import type { EventDraft, EventLimits } from '../draft';
import { namesIn } from '../event-names';
import { checkUtf8, isAbsent, isObject, parseJson, startOfValue } from '../json';
import { type BatchLimits, BrokenBatch, parseOutline, type UnreadEvent } from '../read-batch';
import { MARGIN_BYTES } from '../read-json';
import { invalid, Refusal, tooLarge } from '../refusal';
import { isArrayAt, nameOf, scanContainer, scanLevel, type Span, spanOfValue } from '../scanner';
import {
  ATTRIBUTES,
  type CloudEvent,
  draftOfCloudEvent,
  faultOfName,
  JSON_ATTRIBUTES,
} from './attributes';

const DATA_MEMBERS = ['data', 'data_base64'];

const refuse = (location: string, message: string): Refusal => invalid([{ location, message }]);

/** Node's decoder skips whatever is not base64, so the result is checked by encoding it again. */
function decodeBase64(text: unknown): Buffer | Refusal | undefined {
  const bytes = Buffer.from(typeof text === 'string' ? text : '', 'base64');
  if (bytes.toString('base64') !== text) return refuse('data_base64', 'must be base64');
  return bytes.length > 0 ? bytes : undefined;
}

function cloudEventAt(json: Buffer, start: number, members: unknown): CloudEvent | Refusal {
  if (!isObject(members)) return refuse('event', 'must be a JSON object');
  const { children, end } = scanLevel(json, start);
  const spans = new Map<string, Span>();
  for (const span of children) {
    const name = nameOf(json, span);
    const fault = faultOfName(name);
    if (fault) return invalid([fault]);
    if (spans.has(name)) return refuse(name, 'appears more than once');
    if (ATTRIBUTES.has(name) || DATA_MEMBERS.includes(name)) spans.set(name, span);
  }

  const attributes: Record<string, unknown> = {};
  let data: CloudEvent['data'] | Refusal;
  for (const [name, { start: from, end: to, depth }] of spans) {
    const value = members[name];
    if (isAbsent(value)) continue;
    if (ATTRIBUTES.has(name)) {
      // Some SDKs let an extension be an array or an object.
      const isJson = depth > 0 && JSON_ATTRIBUTES.some((each) => each === name);
      attributes[name] = isJson ? json.toString('utf8', from, to) : value;
    } else if (data) {
      return refuse('data_base64', 'cannot be given with data');
    } else {
      data =
        name === 'data' ? { value, bytes: json.subarray(from, to), depth } : decodeBase64(value);
    }
  }
  return data instanceof Refusal ? data : { attributes, data, size: end - start };
}

function draftAt(
  json: Buffer,
  start: number,
  members: unknown,
  limits: EventLimits,
): EventDraft | Refusal {
  const event = checkUtf8(json, 'The event') ?? cloudEventAt(json, start, members);
  return event instanceof Refusal ? event : draftOfCloudEvent(event, limits);
}

const named = (reading: EventDraft | Refusal, json: Buffer): EventDraft | Refusal =>
  reading instanceof Refusal ? reading.naming(namesIn(json, 'subject')) : reading;

/** `application/cloudevents+json`. The draft's data shares memory with `json`. */
export function readStructuredEvent(json: Buffer, limits: EventLimits): EventDraft | Refusal {
  const parsed =
    json.length > limits.maxEventBytes + MARGIN_BYTES
      ? tooLarge('event', limits.maxEventBytes)
      : parseJson(json, 'The event');
  return named(
    parsed instanceof Refusal ? parsed : draftAt(json, parsed.start, parsed.value, limits),
    json,
  );
}

function unread(json: Buffer, index: number, limits: EventLimits): UnreadEvent {
  const read: UnreadEvent['read'] = () => {
    if (json.length > limits.maxEventBytes)
      return named(tooLarge('event', limits.maxEventBytes), json);
    const parsed = parseJson(json, `batch.${index}`, 0);
    if (parsed instanceof Refusal) return new BrokenBatch(parsed);
    return named(draftAt(json, 0, parsed.value, limits), json);
  };
  return { size: json.length, read };
}

/** `application/cloudevents-batch+json`, which is split as `splitBatch` splits a plain one. */
export function splitStructuredBatch(json: Buffer, limits: BatchLimits): UnreadEvent[] | Refusal {
  const { maxBatchEvents, maxBatchBytes } = limits;
  const start = startOfValue(json);
  if (!isArrayAt(json, start)) return refuse('batch', 'must be a JSON array of CloudEvents');
  const { children, end } = scanContainer(json, start, start, spanOfValue, maxBatchEvents);
  if (children.length > maxBatchEvents) {
    return refuse('batch', `is over the limit of ${maxBatchEvents} events in a batch`);
  }
  const outline = parseOutline(json, children);
  if (outline instanceof Refusal) return outline;
  if (end - start > maxBatchBytes) return tooLarge('batch', maxBatchBytes);
  return children.map((span, index) => unread(json.subarray(span.start, span.end), index, limits));
}
