import { type Fault, isEventTypeName } from '@hookjet/profiles';
import type { Recipient } from '@hookjet/records';
import { isAbsent, isObject, type JsonObject } from './json';
import { invalid, MAX_FAULTS, type Refusal, shortened, tooLarge } from './refusal';
import { parseTime } from './time';

export interface EventLimits {
  readonly maxEventBytes: number;
  readonly maxEventDepth: number;
  readonly maxRecipients: number;
}

/** An event as a transport hands it over: its parsed fields, and the bytes of its payloads. */
export interface RawEvent {
  readonly fields: JsonObject;
  readonly size: number;
  readonly depth: number;
  readonly data?: Buffer;
  readonly workspaceData?: Buffer;
  /** By the recipient's place in the list. */
  readonly recipientData: readonly (Buffer | undefined)[];
}

/** A well-formed event, not yet checked against its workspace. */
export interface EventDraft {
  readonly workspace: string;
  readonly type: string;
  readonly id?: string;
  /** Detects a repeat of an event whose id is left to Hookjet. */
  readonly idempotencyKey?: string;
  /** A CloudEvent's own `id`, from which and its `source` that key is made. */
  readonly cloudEventId?: string;
  /** The event's own, which counts before its request's. */
  readonly traceparent?: string;
  readonly reference?: string;
  readonly occurredAt?: number;
  readonly collapseKey?: string;
  readonly retract: boolean;
  /** Absent for `all`. */
  readonly audience?: 'recipients';
  readonly removeRecipients?: readonly string[];
  readonly data: Buffer;
  readonly workspaceData?: Buffer;
  readonly recipients: readonly Recipient[];
  readonly size: number;
  readonly parsed: ParsedContent;
}

/** Stands among an event's fields for `data` that is known to be a valid object. */
export const UNPARSED: JsonObject = Object.freeze({});

/** `data` and each addition as parsed, to be checked and never to be sent. */
class ParsedContent {
  constructor(
    private members: JsonObject,
    private readonly bytes: Buffer,
    readonly additions: readonly Addition[],
  ) {}

  /** Only a schema, a flat envelope or an addition calls for it. */
  get data(): JsonObject {
    if (this.members === UNPARSED) this.members = JSON.parse(this.bytes.toString()) as JsonObject;
    return this.members;
  }
}

export interface Addition {
  readonly location: string;
  readonly members: JsonObject;
}

interface TextRule {
  readonly pattern: Pick<RegExp, 'test'>;
  readonly message: string;
}

export const EVENT_ID = /^[A-Za-z0-9_:-]{1,128}$/;

const ID: TextRule = {
  pattern: EVENT_ID,
  message: 'must be 1 to 128 letters, digits, "_", ":" or "-"',
};

const TYPE: TextRule = {
  pattern: { test: isEventTypeName },
  message: 'must be 1 to 128 letters, digits, "_", ".", ":", "/" or "-"',
};

/** Postgres can store no NUL or lone surrogate, and can index only so much. */
const NAME: TextRule = {
  pattern: /^[^\p{Cc}\p{Cs}]{1,255}$/u,
  message: 'must be text of 1 to 255 characters, with no control character or lone surrogate',
};

const AUDIENCE: TextRule = {
  pattern: /^(all|recipients)$/,
  message: 'must be "all" or "recipients"',
};

const EMPTY_OBJECT = Buffer.from('{}');

/** Gathers every fault of one event, so that the producer can mend them at once. */
class FieldReader {
  readonly faults: Fault[] = [];
  readonly additions: Addition[] = [];

  get hasSeenEnough(): boolean {
    return this.faults.length >= MAX_FAULTS;
  }

  refuse(location: string, message: string): undefined {
    this.faults.push({ location, message });
  }

  text(value: unknown, location: string, rule: TextRule): string | undefined {
    if (isAbsent(value)) return undefined;
    if (typeof value === 'string' && rule.pattern.test(value)) return value;
    return this.refuse(location, rule.message);
  }

  requiredText(value: unknown, location: string, rule: TextRule): string {
    if (isAbsent(value)) this.refuse(location, 'is required');
    return this.text(value, location, rule) ?? '';
  }

  object(value: unknown, location: string): JsonObject | undefined {
    if (isAbsent(value)) return undefined;
    return isObject(value) ? value : this.refuse(location, 'must be a JSON object');
  }

  addition(value: unknown, location: string, bytes: Buffer | undefined): Buffer | undefined {
    const members = this.object(value, location);
    if (members) this.additions.push({ location, members });
    return members && bytes;
  }

  list(value: unknown, location: string, limit: number): readonly unknown[] {
    if (isAbsent(value)) return [];
    if (!Array.isArray(value)) this.refuse(location, 'must be an array');
    else if (value.length <= limit) return value;
    else
      this.refuse(location, `has ${value.length} entries, over the limit of ${limit} recipients`);
    return [];
  }

  time(value: unknown, location: string): number | undefined {
    if (isAbsent(value)) return undefined;
    const time = typeof value === 'string' ? parseTime(value) : undefined;
    return time ?? this.refuse(location, 'must be an ISO 8601 time with "Z" or an offset');
  }
}

function readRecipients(read: FieldReader, raw: RawEvent, limit: number): Recipient[] {
  const entries = read.list(raw.fields.recipients, 'recipients', limit);
  if (entries.length === 0) return [];
  const recipients = new Map<string, Recipient>();
  entries.forEach((entry, index) => {
    if (read.hasSeenEnough) return;
    const location = `recipients.${index}`;
    if (!isObject(entry)) return read.refuse(location, 'must be an object with a user_id');
    const userId = read.requiredText(entry.user_id, `${location}.user_id`, NAME);
    if (userId && recipients.has(userId)) {
      read.refuse(`${location}.user_id`, `"${shortened(userId)}" is already a recipient`);
    }
    const data = read.addition(entry.data, `${location}.data`, raw.recipientData[index]);
    recipients.set(userId, { userId, data });
  });
  return [...recipients.values()];
}

function readRemovals(
  read: FieldReader,
  entries: readonly unknown[],
  recipients: readonly Recipient[],
): string[] | undefined {
  if (entries.length === 0) return undefined;
  const kept = new Set(recipients.map(({ userId }) => userId));
  return entries.map((entry, index) => {
    if (read.hasSeenEnough) return '';
    const location = `remove_recipients.${index}`;
    const userId = read.requiredText(entry, location, NAME);
    if (userId && kept.has(userId)) read.refuse(location, 'is also among the recipients');
    return userId;
  });
}

function readAudience(read: FieldReader, fields: JsonObject): EventDraft['audience'] {
  if (read.text(fields.audience, 'audience', AUDIENCE) !== 'recipients') return undefined;
  if (!isAbsent(fields.workspace_data)) {
    read.refuse('workspace_data', 'would reach no endpoint, since the audience is "recipients"');
  }
  return 'recipients';
}

/** The rules that hold for an event whatever its transport and workspace. */
export function draftOf(raw: RawEvent, limits: EventLimits): EventDraft | Refusal {
  if (raw.size > limits.maxEventBytes) return tooLarge('event', limits.maxEventBytes);
  const { fields } = raw;
  const read = new FieldReader();
  if (raw.depth > limits.maxEventDepth) {
    read.refuse(
      'event',
      `is ${raw.depth} levels deep, over the depth limit of ${limits.maxEventDepth}`,
    );
  }
  const retract = fields.retract ?? false;
  if (typeof retract !== 'boolean') read.refuse('retract', 'must be true or false');
  if (retract === true && isAbsent(fields.collapse_key)) {
    read.refuse('collapse_key', 'is required to retract');
  }
  if (retract !== true && isAbsent(fields.data)) read.refuse('data', 'is required');
  if (!isAbsent(fields.id) && !isAbsent(fields.idempotency_key)) {
    read.refuse('idempotency_key', 'cannot be given with id, which already detects a repeat');
  }

  const data = read.object(fields.data, 'data');
  const bytes = (data && raw.data) ?? EMPTY_OBJECT;
  const recipients = readRecipients(read, raw, limits.maxRecipients);
  const removals = read.list(fields.remove_recipients, 'remove_recipients', limits.maxRecipients);
  const draft: EventDraft = {
    workspace: read.requiredText(fields.workspace, 'workspace', NAME),
    type: read.requiredText(fields.type, 'type', TYPE),
    id: read.text(fields.id, 'id', ID),
    idempotencyKey: read.text(fields.idempotency_key, 'idempotency_key', ID),
    reference: read.text(fields.reference, 'reference', NAME),
    occurredAt: read.time(fields.occurred_at, 'occurred_at'),
    collapseKey: read.text(fields.collapse_key, 'collapse_key', NAME),
    retract: retract === true,
    audience: readAudience(read, fields),
    removeRecipients: readRemovals(read, removals, recipients),
    data: bytes,
    workspaceData: read.addition(fields.workspace_data, 'workspace_data', raw.workspaceData),
    recipients,
    size: raw.size,
    parsed: new ParsedContent(data ?? {}, bytes, read.additions),
  };
  return read.faults.length > 0 ? invalid(read.faults) : draft;
}
