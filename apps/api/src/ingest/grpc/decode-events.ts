import { BufferReader } from 'protobufjs/minimal';
import {
  type BatchLimits,
  BrokenBatch,
  type EventDraft,
  type EventMessage,
  type EventNames,
  MARGIN_BYTES,
  readMessage,
  Refusal,
  tooLarge,
  tooManyEvents,
  tooManyRecipients,
  type UnreadEvent,
} from '@hookjet/payload';
import { decodeEvent } from './service-definition';

// Numbers from events.proto.
const EVENTS_FIELD = 1;
const LIST_FIELDS = new Map([
  [7, 'recipients'],
  [11, 'remove_recipients'],
]);
const NAME_FIELDS = new Map([
  [1, 'workspace'],
  [2, 'type'],
  [3, 'id'],
  [4, 'reference'],
]);
/** More than any name may have. */
const MAX_NAME_BYTES = 1024;
const LENGTH_DELIMITED = 2;

const NOT_PROTOBUF = new Refusal('VALIDATION_ERROR', 'The message does not follow events.proto');

/** Goes through a message's strings, bytes and nested messages, decoding none, until one is refused. */
function eachField(
  message: Buffer,
  visit: (field: number, reader: BufferReader) => Refusal | undefined,
): Refusal | undefined {
  const reader = new BufferReader(message);
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    const from = reader.pos;
    const refusal = (tag & 7) === LENGTH_DELIMITED ? visit(tag >>> 3, reader) : undefined;
    if (refusal) return refusal;
    if (reader.pos === from) reader.skipType(tag & 7);
  }
  return undefined;
}

function checkLists(message: Buffer, limit: number): Refusal | undefined {
  // An entry takes at least two bytes.
  if (message.length <= 2 * limit) return undefined;
  const counts: number[] = [];
  return eachField(message, (field) => {
    const name = LIST_FIELDS.get(field);
    if (name === undefined) return undefined;
    counts[field] = (counts[field] ?? 0) + 1;
    return counts[field] > limit ? tooManyRecipients(name, limit) : undefined;
  });
}

/** Of one that is too large to decode. Encoders write fields in order, so the rest is not walked. */
function namesIn(message: Buffer): EventNames {
  const names: Record<string, string> = {};
  const reader = new BufferReader(message);
  try {
    for (let left = NAME_FIELDS.size; left > 0; left--) {
      const name = NAME_FIELDS.get(reader.uint32() >>> 3);
      if (name === undefined) break;
      const bytes = reader.bytes() as Buffer;
      if (bytes.length > 0 && bytes.length <= MAX_NAME_BYTES) names[name] = bytes.toString();
    }
  } catch {
    // It is refused already, with whatever names came before the damage.
  }
  return names;
}

function decode(message: Buffer, limits: BatchLimits): EventMessage | Refusal {
  try {
    const refusal =
      message.length > limits.maxEventBytes + MARGIN_BYTES
        ? tooLarge('event', limits.maxEventBytes)
        : checkLists(message, limits.maxRecipients);
    return refusal?.naming(namesIn(message)) ?? decodeEvent(message);
  } catch {
    return NOT_PROTOBUF;
  }
}

/** Its size and its counts are checked before it is decoded. */
export function readEventMessage(message: Buffer, limits: BatchLimits): EventDraft | Refusal {
  const event = decode(message, limits);
  return event instanceof Refusal ? event : readMessage(event, limits);
}

export function splitBatchMessage(message: Buffer, limits: BatchLimits): UnreadEvent[] | Refusal {
  const events: UnreadEvent[] = [];
  const add = (field: number, reader: BufferReader): Refusal | undefined => {
    if (field !== EVENTS_FIELD) return undefined;
    if (events.length === limits.maxBatchEvents) return tooManyEvents(limits.maxBatchEvents);
    const bytes = reader.bytes() as Buffer;
    const read: UnreadEvent['read'] = () => {
      const reading = readEventMessage(bytes, limits);
      return reading === NOT_PROTOBUF ? new BrokenBatch(reading) : reading;
    };
    events.push({ size: bytes.length, read });
  };
  try {
    return eachField(message, add) ?? events;
  } catch {
    return NOT_PROTOBUF;
  }
}
