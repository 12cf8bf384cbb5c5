import {
  type BatchLimits,
  invalid,
  isObject,
  measure,
  parseJson,
  parseTime,
  Refusal,
} from '@hookjet/payload';
import type { ProducerMessage } from '@hookjet/storage';

const KEY = /^[\w:-]{1,128}$/;
const FIELDS = ['key', 'inserted_at', 'event'];

const fault = (location: string, message: string): Refusal => invalid([{ location, message }]);

function messageOf(row: unknown, location: string): ProducerMessage | Refusal {
  if (!isObject(row) || Object.keys(row).some((name) => !FIELDS.includes(name)))
    return fault(location, `must be an object of ${FIELDS.join(', ')}`);
  const { key, inserted_at, event } = row;
  if (typeof key !== 'string' || !KEY.test(key))
    return fault(`${location}.key`, 'must be 1 to 128 letters, digits, "_", ":" or "-"');
  const publishedAt = typeof inserted_at === 'string' ? parseTime(inserted_at) : undefined;
  if (publishedAt === undefined || publishedAt < 0)
    return fault(`${location}.inserted_at`, 'must be an ISO 8601 time with "Z" or an offset');
  if (typeof event !== 'string') return fault(`${location}.event`, "must be the event's text");
  return { origin: `outbox.${key}`, publishedAt, body: Buffer.from(event) };
}

/** A fault here is the relay's, and refuses the request. A fault in an event is the producer's. */
export function readOutboxRows(json: Buffer, limits: BatchLimits): ProducerMessage[] | Refusal {
  const { maxBatchEvents } = limits;
  if (measure(json).values > 2 + (FIELDS.length + 1) * maxBatchEvents)
    return fault('rows', `is over the limit of ${maxBatchEvents} events in a batch`);
  const parsed = parseJson(json, 'The body');
  if (parsed instanceof Refusal) return parsed;
  const { rows, ...others } = isObject(parsed.value) ? parsed.value : { rows: undefined };
  if (!Array.isArray(rows) || Object.keys(others).length > 0)
    return fault('rows', 'is required, as an array and as the only field');
  const messages = rows.map((row, index) => messageOf(row, `rows.${index}`));
  return messages.find((each) => each instanceof Refusal) ?? (messages as ProducerMessage[]);
}
