import type { EventDraft, EventLimits } from './draft';
import { namesIn } from './event-names';
import { isObject, type ParsedJson, parseJson, startOfValue } from './json';
import { checkNames, eventAt, parseFields } from './read-json';
import { invalid, Refusal, tooLarge } from './refusal';
import { type Container, isArrayAt, scanContainer, scanFields, type Span } from './scanner';

export interface BatchLimits extends EventLimits {
  readonly maxBatchEvents: number;
  readonly maxBatchBytes: number;
}

/** A fault that shows only in one event, but that the whole batch is refused for. */
export class BrokenBatch {
  constructor(readonly refusal: Refusal) {}
}

/** One event of a batch. They are read one by one, so that a large batch can be read in turns. */
export interface UnreadEvent {
  readonly size: number;
  read(): EventDraft | Refusal | BrokenBatch;
}

const BATCH_FIELDS = new Set(['events']);
/** Only one is allowed; a few more are scanned so that they can be named. */
const MAX_MEMBERS = 20;

const NO_LIST = invalid([{ location: 'events', message: 'is required, as an array' }]);

export function tooManyEvents(limit: number): Refusal {
  return invalid([
    { location: 'events', message: `is over the limit of ${limit} events in a batch` },
  ]);
}

/** Parses the text with a 0 in place of each of these values: all the punctuation, and little else. */
export function parseOutline(json: Buffer, values: readonly Span[]): ParsedJson | Refusal {
  let outline = '';
  let from = 0;
  for (const { start, end } of values) {
    outline += `${json.toString('utf8', from, start)}0`;
    from = end;
  }
  const parsed = parseJson(Buffer.from(outline + json.toString('utf8', from)), 'The batch');
  if (!(parsed instanceof Refusal)) return parsed;
  // A position in the outline would mislead.
  return new Refusal(parsed.code, parsed.detail.replace(/ (in JSON )?at position.*/, ''));
}

function unread(
  json: Buffer,
  level: Container<Span>,
  index: number,
  limits: EventLimits,
): UnreadEvent {
  const size = level.end - level.start;
  const read: UnreadEvent['read'] = () => {
    const { start: from, end: to } = level;
    const named = (refusal: Refusal): Refusal => refusal.naming(namesIn(json.subarray(from, to)));
    if (size > limits.maxEventBytes) return named(tooLarge('event', limits.maxEventBytes));
    const parsed = parseFields(json, level, { from, to, what: `events.${index}` });
    if (parsed instanceof Refusal) return new BrokenBatch(parsed);
    const reading = eventAt(json, level, parsed.value, limits);
    return reading instanceof Refusal ? named(reading) : reading;
  };
  return { size, read };
}

/**
 * Finds the events' edges, and checks every count and size, before anything is parsed. The batch is
 * valid JSON if its outline is and each event is. A bad event is otherwise refused in its place.
 */
export function splitBatch(json: Buffer, limits: BatchLimits): UnreadEvent[] | Refusal {
  const start = startOfValue(json);
  if (isArrayAt(json, start)) return NO_LIST;
  const { maxBatchEvents } = limits;
  const scanList = (_: Buffer, listStart: number, nameStart: number): Container<Container<Span>> =>
    scanContainer(json, listStart, nameStart, scanFields, maxBatchEvents);
  const batch = scanContainer(json, start, start, scanList, MAX_MEMBERS);
  const members = batch.children;
  if (members.length > MAX_MEMBERS)
    return invalid([{ location: 'batch', message: 'must have no field but events' }]);
  const lists = members.filter((member) => isArrayAt(json, member.start));
  if (lists.some(({ children }) => children.length > maxBatchEvents))
    return tooManyEvents(maxBatchEvents);

  const values = members.flatMap((member): readonly Span[] =>
    lists.includes(member) ? member.children : [member],
  );
  const outline = parseOutline(json, values);
  if (outline instanceof Refusal) return outline;
  const { value } = outline;
  if (!isObject(value) || !Array.isArray(value.events)) return NO_LIST;
  if (batch.end - batch.start > limits.maxBatchBytes)
    return tooLarge('batch', limits.maxBatchBytes);
  const faults = checkNames(json, batch, value, BATCH_FIELDS);
  if (faults.length > 0) return invalid(faults);
  return lists
    .flatMap(({ children }) => children)
    .map((level, index) => unread(json, level, index, limits));
}
