/** A message whose producer waits for no answer: from a source, a relay, or a plain NATS publish. */
export interface ProducerMessage {
  /** Names this message among all that there will ever be. */
  readonly origin: string;
  readonly publishedAt: number;
  readonly body: Buffer;
  readonly subject?: string;
  /** By their lower-case names. */
  readonly headers?: Readonly<Record<string, string>>;
}

/** Why an event was refused, and what it called itself. */
export interface Grounds {
  readonly code: string;
  readonly detail: string;
  readonly workspace?: string;
  readonly eventId?: string;
  readonly eventType?: string;
  readonly reference?: string;
  /** Their ids, for an erasure. Absent if the event could not be read. */
  readonly recipients?: readonly string[];
}

export interface NewRefusal extends Grounds {
  readonly refusedAt: number;
  readonly transport: string;
  readonly producerKeyId?: string;
  readonly source?: string;
}

/** One that nobody was told of. */
export interface KeptRefusal extends NewRefusal {
  readonly message: ProducerMessage;
}

export interface RefusalRow {
  readonly id: number;
  readonly refused_at: Date;
  readonly transport: string;
  readonly producer_key_id: string | null;
  readonly source: string | null;
  readonly code: string;
  readonly detail: string;
  readonly workspace: string | null;
  readonly event_id: string | null;
  readonly event_type: string | null;
  readonly reference: string | null;
  readonly kept: boolean;
}

export interface WholeRefusal extends RefusalRow {
  readonly message?: ProducerMessage;
}

/** The refusals that meet all of these. */
export interface RefusalFilter {
  readonly ids?: readonly number[];
  readonly workspace?: string;
  readonly event_id?: string;
  readonly reference?: string;
  /** Its event's id or reference is one of these. */
  readonly named?: readonly string[];
  readonly code?: string;
  readonly producer_key_id?: string;
  readonly source?: string;
  readonly since?: Date;
  readonly until?: Date;
  readonly kept?: boolean;
}

const NAME_LENGTH = 255;
const DETAIL_LENGTH = 2000;
/** With the `u` flag, the range matches only a surrogate that has no partner. */
const UNSTORABLE = /[\0\uD800-\uDFFF]/gu;

const storable = (text: string | undefined, length = NAME_LENGTH): string | undefined =>
  text?.slice(0, length).replace(UNSTORABLE, '\uFFFD');

/** A refused event may well say what Postgres cannot store. */
export function columnsOf(grounds: Grounds): object {
  return {
    code: grounds.code,
    detail: storable(grounds.detail, DETAIL_LENGTH),
    workspace: storable(grounds.workspace),
    event_id: storable(grounds.eventId),
    event_type: storable(grounds.eventType),
    reference: storable(grounds.reference),
    recipients: grounds.recipients,
  };
}
