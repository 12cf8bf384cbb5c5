import { Injectable } from '@nestjs/common';
import {
  AckPolicy,
  type ConsumerConfig,
  type ConsumerInfo,
  DeliverPolicy,
  DiscardPolicy,
  nanos,
  NatsError,
  RetentionPolicy,
  StorageType,
  type StreamInfo,
} from 'nats';
import { Broker } from '../broker';
import { hasCode, ignoring, JetStreamCode } from '../errors';
import { LEAST_BYTES } from '../layout';
import { Namespace, namespaceOfStream } from '../namespace';
import { findServerCapacity } from '../server-capacity';
import { StorageGauge } from '../storage-gauge';
import { addressOf, type SourceBinding, SourceFault, type SourcePosition } from './source';
import { covers, faultOfCapturing, overlap } from './subjects';

/** A reader asks for what is unacked when it begins, so this only makes up for a lost ack. */
export const ACK_WAIT_MS = 300_000;
/** The broker keeps each unacked message in memory, and writes the whole list at each change. */
const MOST_UNACKED = 100_000;
/** What is reserved for a stream of our own, unless its source says. */
const OWN_STREAM = { mostBytes: 2 ** 30, partOfStorage: 0.05 };

const { streamOffline, consumerOffline, storageExceeded } = JetStreamCode;

const ignoreAbsence = ignoring(JetStreamCode.streamNotFound, JetStreamCode.consumerNotFound);

/** For `catch`: JetStream's refusal of a configuration is a fault in this field. */
const blaming =
  (field: SourceFault['field']) =>
  (error: unknown): never => {
    const refusal = error instanceof NatsError ? error.api_error : undefined;
    const isPassing = refusal?.code === 503 && !hasCode(error, storageExceeded);
    if (!refusal || isPassing || hasCode(error, streamOffline, consumerOffline)) throw error;
    throw new SourceFault(field, `is refused by NATS: ${refusal.description}`);
  };

/** A stream that has been made again has only later messages, whatever their numbers. */
function startAfter({ sequence, time }: SourcePosition, info: StreamInfo): Partial<ConsumerConfig> {
  const { messages, first_ts, last_seq } = info.state;
  const isAllUnread = messages === 0 || Date.parse(first_ts) >= time || last_seq < sequence;
  if (isAllUnread || info.config.retention === RetentionPolicy.Workqueue)
    return { deliver_policy: DeliverPolicy.All };
  return sequence > 0
    ? { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: sequence + 1 }
    : { deliver_policy: DeliverPolicy.StartTime, opt_start_time: new Date(time).toISOString() };
}

/** Makes, changes and removes each source's durable consumer, and its stream if that is our own. */
@Injectable()
export class SourceStreams {
  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
  ) {}

  nameOfOwn(source: string): string {
    return this.broker.namespace.sourceStream(source);
  }

  /** Where a new source begins. `start` is `new`, `all` or a time. */
  async positionAt(stream: string | null, start: string): Promise<SourcePosition> {
    if (stream === null) return { sequence: 0, time: 0 };
    const { config, state } = await this.providersStream(stream);
    if (start !== 'all' && state.messages > 0 && config.retention === RetentionPolicy.Workqueue)
      throw new SourceFault('start', 'must be "all" for a work queue that has messages');
    if (start !== 'new') return { sequence: 0, time: start === 'all' ? 0 : Date.parse(start) };
    const time = state.messages > 0 ? Date.parse(state.last_ts) + 1 : 0;
    return { sequence: state.last_seq, time };
  }

  async sizeForOwnStream(): Promise<number> {
    const { manager, namespace, copies } = this.broker;
    const unreserved = (await findServerCapacity(manager, namespace)) ?? Infinity;
    const storage = Math.min(unreserved, this.storage.limitBytes / copies || Infinity);
    const bytes = Math.min(OWN_STREAM.mostBytes, storage * OWN_STREAM.partOfStorage);
    return Math.max(LEAST_BYTES, Math.floor(bytes));
  }

  /** Makes the broker agree with the source. A consumer that is there keeps its place. */
  async bind(source: SourceBinding): Promise<ConsumerInfo> {
    const { consumers } = this.broker.manager;
    const { stream, name } = addressOf(this.broker.namespace, source);
    const info = await (source.stream === null ? this.ownStream(source) : this.streamFor(source));
    const config = {
      description: source.revision,
      filter_subject: (source.stream && source.subject) ?? undefined,
      ack_wait: nanos(ACK_WAIT_MS),
    };
    const made = (await this.consumerOf(source))
      ? consumers.update(stream, name, config)
      : consumers.add(stream, {
          ...config,
          ...startAfter(source.position, info),
          durable_name: name,
          ack_policy: AckPolicy.Explicit,
          max_ack_pending: await this.mostUnacked(info),
        });
    return made.catch(blaming(source.stream === null ? 'subject' : 'stream'));
  }

  async consumerOf(source: SourceBinding): Promise<ConsumerInfo | undefined> {
    const { stream, name } = addressOf(this.broker.namespace, source);
    return this.broker.manager.consumers.info(stream, name).catch(ignoreAbsence);
  }

  /** The messages that would be lost with the source. */
  async countOnlyCopies({ name, stream }: SourceBinding): Promise<number> {
    if (stream !== null) return 0;
    return (await this.broker.stateOf(this.nameOfOwn(name)).catch(ignoreAbsence))?.messages ?? 0;
  }

  /** The messages that it might never read if its subject became this one. */
  async countPassedOver(source: SourceBinding, subject: string | null): Promise<number> {
    if (source.stream === null || covers(subject ?? '>', source.subject ?? '>')) return 0;
    const consumer = await this.consumerOf(source);
    return consumer ? consumer.num_pending + consumer.num_ack_pending : 0;
  }

  /** Leaves a stream of the provider's as it is, but for the consumer. */
  async remove(source: SourceBinding): Promise<void> {
    const { streams, consumers } = this.broker.manager;
    const { stream, name } = addressOf(this.broker.namespace, source);
    const removed =
      source.stream === null ? streams.delete(stream) : consumers.delete(stream, name);
    await removed.catch(ignoreAbsence);
  }

  private async providersStream(name: string): Promise<StreamInfo> {
    if (this.broker.namespace.owns(name) || (await this.isAnothers(namespaceOfStream(name))))
      throw new SourceFault('stream', "is one of Hookjet's own");
    const info = await this.broker.manager.streams.info(name).catch(ignoreAbsence);
    if (!info) throw new SourceFault('stream', "does not exist in Hookjet's NATS account");
    return info;
  }

  private async streamFor({ stream, subject }: SourceBinding): Promise<StreamInfo> {
    const info = await this.providersStream(stream as string);
    const { subjects = [], sources, mirror, subject_transform } = info.config;
    const hasOthers = Boolean(sources?.length || mirror || subject_transform);
    if (!subject || hasOthers || subjects.some((each) => overlap(each, subject))) return info;
    throw new SourceFault('subject', `is not among the stream's subjects: ${subjects.join(', ')}`);
  }

  /** A message leaves it when it is acked, and one that finds it full is refused. */
  private async ownStream(source: SourceBinding): Promise<StreamInfo> {
    const { manager, namespace, copies } = this.broker;
    const [name, subject] = [namespace.sourceStream(source.name), source.subject as string];
    const fault = faultOfCapturing(namespace, subject) ?? (await this.findRival(name, subject));
    if (fault) throw new SourceFault('subject', fault);
    const config = { subjects: [subject], max_bytes: source.maxBytes as number };
    const made = (await manager.streams.info(name).catch(ignoreAbsence))
      ? manager.streams.update(name, config)
      : manager.streams.add({
          ...config,
          name,
          storage: StorageType.File,
          retention: RetentionPolicy.Workqueue,
          discard: DiscardPolicy.New,
          num_replicas: copies,
        });
    return made.catch(blaming('max_bytes'));
  }

  private async findRival(own: string, subject: string): Promise<string | undefined> {
    const [first] = subject.split('.');
    if (await this.isAnothers(first))
      return `belongs to the installation whose namespace is "${first}"; use ${this.broker.namespace.sourceSubjects}`;
    for await (const name of this.broker.manager.streams.names(subject)) {
      if (name !== own) return `is already captured by the stream ${name}; name that in "stream"`;
    }
    return undefined;
  }

  /** Whether another installation in this account has that namespace. */
  private async isAnothers(word: string | undefined): Promise<boolean> {
    const { manager, namespace } = this.broker;
    if (word === undefined || word === namespace.name) return false;
    const { layout } = new Namespace(word);
    for await (const name of manager.streams.names(layout.subject))
      if (name === layout.name) return true;
    return false;
  }

  private async mostUnacked({ config }: StreamInfo): Promise<number> {
    const { limits, tiers } = await this.broker.manager.getAccountInfo();
    const ofTier = (tiers as Record<string, { limits: typeof limits }> | undefined)?.[
      `R${config.num_replicas}`
    ];
    const allowed = [
      (ofTier?.limits ?? limits).max_ack_pending,
      config.consumer_limits?.max_ack_pending,
    ];
    return Math.min(MOST_UNACKED, ...allowed.map((most = 0) => (most > 0 ? most : Infinity)));
  }
}
