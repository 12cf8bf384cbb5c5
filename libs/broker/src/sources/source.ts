import type { Namespace } from '../namespace';

/** Everything up to this sequence had been acked by this time. */
export interface SourcePosition {
  readonly sequence: number;
  readonly time: number;
}

/** What the broker needs to know of a source. */
export interface SourceBinding {
  readonly name: string;
  /** New at each change. Its consumer has a copy, which tells whoever reads it. */
  readonly revision: string;
  /** Null if the stream is Hookjet's own. */
  readonly stream: string | null;
  readonly subject: string | null;
  /** Of its own stream. */
  readonly maxBytes: number | null;
  /** Where a new consumer starts. With sequence 0, it starts at the time. */
  readonly position: SourcePosition;
}

export interface SourceAddress {
  readonly stream: string;
  readonly name: string;
}

export function addressOf(namespace: Namespace, source: SourceBinding): SourceAddress {
  const stream = source.stream ?? namespace.sourceStream(source.name);
  // Neither name can have a tilde, so installations that read one stream never share a consumer.
  return { stream, name: `${namespace.name}~${source.name}` };
}

/** The source cannot be read as it is defined. `field` is the part of it to mend. */
export class SourceFault extends Error {
  constructor(
    readonly field: 'stream' | 'subject' | 'start' | 'max_bytes',
    message: string,
  ) {
    super(message);
  }
}

/** Enough to read a message again, and to ack it. */
export interface MessageRef {
  readonly sequence: number;
  readonly ackSubject: string;
  /** Of its body. */
  readonly bytes: number;
}

/** Without the message itself, which would stay in memory. */
export const refOf = ({ sequence, ackSubject, bytes }: MessageRef): MessageRef => ({
  sequence,
  ackSubject,
  bytes,
});

export interface SourceMessage extends MessageRef {
  /** When its stream stored it, in nanoseconds. With the sequence, it never repeats. */
  readonly storedAt: string;
  readonly subject: string;
  /** By their lower-case names. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Buffer;
}
