import type { QueueAddress } from './partition-streams';

export interface Stream {
  readonly name: string;
  /** Its one subject, or the prefix of its subjects. */
  readonly subject: string;
}

// A name is read from its end. No kind ends with another, and a source's name is in lower case, so
// whatever words a namespace has, a stream has only one reading.
const PARTITIONED = /^(.+)_(EVENTS|DISPATCH|QUEUE|FACTS)_(\d+)$/;
const SHARED = /^(.+)_(FACTS|CLAIMS|HELD|STATE|SET_ASIDE)$/;

const partsOf = (stream: string): string[] => PARTITIONED.exec(stream) ?? SHARED.exec(stream) ?? [];

export const STREAM_KINDS = ['events', 'held', 'dispatch', 'queue', 'facts'] as const;

/** Of the streams from which a message can be set aside. */
export type StreamKind = (typeof STREAM_KINDS)[number];

/** In any namespace, since a restored backup names the streams that it came from. */
export function kindOfStream(stream: string): StreamKind {
  const named = partsOf(stream)[2]?.toLowerCase();
  return STREAM_KINDS.find((kind) => kind === named) ?? 'facts';
}

/** Likewise. Undefined for a stream that is not one partition's. */
export function partitionOfStream(stream: string): number | undefined {
  const digits = partsOf(stream)[3];
  return digits === undefined ? undefined : Number(digits);
}

/** The namespace that a stream would belong to, by its name. */
export const namespaceOfStream = (stream: string): string | undefined =>
  partsOf(stream)[1]?.toLowerCase();

/** The names of one installation's streams and subjects, which all begin with `HOOKJET_NAMESPACE`. */
export class Namespace {
  readonly everySubject: string;
  /** Where producers send events. */
  readonly publishSubject: string;
  /** Gives each of those to one replica of the API. */
  readonly queueGroup: string;
  /** The subjects that are left free for sources' streams. */
  readonly sourceSubjects: string;
  /** Where Hookjet's own answers and pulled messages arrive. Producers may read all of `_INBOX`. */
  readonly inboxPrefix: string;
  /** Empty: its description is the `Layout`. It has the name under which every release looks for that. */
  readonly layout: Stream;
  readonly claims: Stream;
  readonly held: Stream;
  readonly state: Stream;
  readonly setAside: Stream;
  readonly leases: Stream;
  private readonly upper: string;

  constructor(readonly name: string) {
    this.upper = name.toUpperCase();
    this.everySubject = `${name}.>`;
    this.publishSubject = `${name}.publish`;
    this.queueGroup = `${name}-api`;
    this.sourceSubjects = `${name}.sources.>`;
    this.inboxPrefix = `${name}.inbox`;
    this.layout = this.stream('facts');
    this.claims = this.stream('claims');
    this.held = this.stream('held');
    this.state = this.stream('state');
    this.setAside = this.stream('set_aside');
    this.leases = { name: `KV_${name}_leases`, subject: `$KV.${name}_leases` };
  }

  events(partition: number): Stream {
    return this.stream('events', partition);
  }

  dispatch(partition: number): Stream {
    return this.stream('dispatch', partition);
  }

  queue(partition: number): Stream {
    return this.stream('queue', partition);
  }

  facts(partition: number): Stream {
    return this.stream('facts', partition);
  }

  /** An endpoint's own subject in QUEUE. */
  queueOf({ workspace, endpoint }: QueueAddress, partitions: number): Stream {
    const { name, subject } = this.queue(workspace % partitions);
    return { name, subject: `${subject}.${workspace}.${endpoint}` };
  }

  /** For a broadcast, which no stream keeps. */
  signal(topic: string): string {
    return `${this.name}.signal.${topic}`;
  }

  /** The name of a stream that Hookjet makes for a source. `owns` counts it as the provider's. */
  sourceStream(source: string): string {
    return `${this.upper}_SOURCE_${source}`;
  }

  /** Whether the stream is one of this installation's layout. */
  owns(stream: string): boolean {
    return stream === this.leases.name || partsOf(stream)[1] === this.upper;
  }

  /** The subject here that matches one of another namespace. */
  counterpartOf(subject: string): string {
    return this.name + subject.slice(subject.indexOf('.'));
  }

  private stream(kind: string, partition?: number): Stream {
    const [name, subject] = [`${this.upper}_${kind.toUpperCase()}`, `${this.name}.${kind}`];
    return partition === undefined
      ? { name, subject }
      : { name: `${name}_${partition}`, subject: `${subject}.${partition}` };
  }
}
