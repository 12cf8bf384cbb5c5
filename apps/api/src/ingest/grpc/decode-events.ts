import { BufferReader } from 'protobufjs/minimal';
import {
  type BatchLimits,
  BrokenBatch,
  type EventDraft,
  type EventMessage,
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

function decode(message: Buffer, limits: BatchLimits): EventMessage | Refusal {
  if (message.length > limits.maxEventBytes + MARGIN_BYTES)
    return tooLarge('event', limits.maxEventBytes);
  try {
    return checkLists(message, limits.maxRecipients) ?? decodeEvent(message);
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
