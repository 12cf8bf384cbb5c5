import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkspaceUid } from '@hookjet/records';
import { Settings } from '@hookjet/settings';
import { Faults, Log, Metrics, Readiness } from '@hookjet/telemetry';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import {
  Events,
  type JetStreamManager,
  type MsgHdrs,
  type NatsConnection,
  type ServerInfo,
  type StreamState,
} from 'nats';
import { BrokerMetrics } from './broker-metrics';
import { Budgets } from './budgets';
import { connectToNats } from './connect';
import { natsConnectionOptions } from './connection-options';
import { liftConsumerLimits } from './consumer-limit';
import { addCopies, cannotHaveCopies, COPIES } from './copies';
import { ensureStreams, type Link, linkOver } from './ensure-streams';
import { BrokerUnavailable, hasCode, ignoring, JetStreamCode, PublishRefused } from './errors';
import { FailingWrites } from './failing-writes';
import type { Layout } from './layout';
import { USUAL_PARTITIONS } from './limits';
import { Namespace } from './namespace';
import { persist } from './persist';
import { QuorumWatch } from './quorum-watch';
import { deniedIn } from './refusals';
import { type Outgoing, Requests } from './requests';
import { RewindWatch } from './rewind-watch';
import { faultOfServer } from './server-version';
import { WriteTurns } from './write-turns';

export interface Stored {
  readonly seq: number;
  readonly duplicate?: boolean;
}

type Answer = Stored & { stream: string; error?: { err_code: number; description: string } };

interface StandingLink extends Link {
  readonly requests: Requests;
  readonly quorum: QuorumWatch;
  readonly rewinds: RewindWatch;
}

const DEFAULT_MAX_PAYLOAD = 1024 * 1024;
/** Room in a message for its head and headers, and in a body for its envelope. */
const OVERHEAD_BYTES = 32 * 1024;
const COMPLAINT_INTERVAL_MS = 10_000;
const ADD_COPIES_INTERVAL_MS = 10_000;

/** The process's one connection to NATS. It is `connected` only once the streams exist. */
@Injectable()
export class Broker implements OnModuleInit, OnApplicationShutdown {
  private readonly signals = new EventEmitter().setMaxListeners(0);
  private readonly closing = new AbortController();
  private readonly metrics: BrokerMetrics;
  private link?: StandingLink;
  /** The client forgets this while it reconnects. */
  private server?: ServerInfo;
  private layout?: Layout;
  private online = false;
  private prepared = false;
  private checking?: Promise<void>;
  private addingCopies?: Promise<void>;
  private complainedAt = 0;
  /** Of each stream. */
  copies = 1;
  /** Whether each stream has a size of its own. */
  sized = false;
  streamNames: ReadonlySet<string> = new Set();
  readonly namespace: Namespace;
  readonly failingWrites: FailingWrites;
  readonly writeTurns = new WriteTurns();
  readonly budgets = new Budgets();

  constructor(
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly faults: Faults,
    metrics: Metrics,
    readiness: Readiness,
  ) {
    this.namespace = new Namespace(settings.namespace);
    this.failingWrites = new FailingWrites(this.namespace);
    readiness.register('nats', () => this.working);
    this.metrics = new BrokerMetrics(metrics, this);
  }

  onModuleInit(): void {
    this.maintain().catch((error: unknown) => {
      if (!this.closed.aborted) this.log.error({ err: error }, 'the NATS connection failed');
    });
  }

  async onApplicationShutdown(): Promise<void> {
    this.closing.abort();
    await this.link?.connection.close();
  }

  get closed(): AbortSignal {
    return this.closing.signal;
  }

  get connected(): boolean {
    return this.online && this.prepared;
  }

  get working(): boolean {
    const isCutOff = this.link?.quorum.isCutOff ?? false;
    return this.connected && !isCutOff && !this.failingWrites.areLasting(this.clustered);
  }

  /** The server answers, but cannot be used until it is restarted. */
  get needsRestart(): boolean {
    return this.link?.rewinds.fault !== undefined;
  }

  get partitions(): number {
    return this.layout?.partitions ?? this.settings.partitions ?? USUAL_PARTITIONS;
  }

  /** No work from before this time is in the streams. It is 0 until they are first reached. */
  get streamsCreatedAt(): number {
    return this.layout?.createdAt ?? 0;
  }

  /** The streams know no id that was used before this time. */
  get idsKnownSince(): number {
    return this.layout?.restoredAt ?? this.streamsCreatedAt;
  }

  get clustered(): boolean {
    return Boolean(this.server?.cluster);
  }

  get maxMessageBytes(): number {
    return (this.server?.max_payload ?? DEFAULT_MAX_PAYLOAD) - 1024;
  }

  /** That Hookjet writes: a full pack, and then one more of the largest bodies. */
  get largestMessageBytes(): number {
    return Math.min(this.maxMessageBytes, this.settings.maxEventBytes + DEFAULT_MAX_PAYLOAD);
  }

  get maxEventBytes(): number {
    return this.maxMessageBytes - OVERHEAD_BYTES;
  }

  get connection(): NatsConnection {
    return this.current().connection;
  }

  get manager(): JetStreamManager {
    return this.current().manager;
  }

  partitionOf(workspace: WorkspaceUid): number {
    return workspace % this.partitions;
  }

  async ready(): Promise<void> {
    if (!this.connected) await once(this.signals, 'connected', { signal: this.closed });
  }

  /** Called after the first connection and each later one. Returns a function that unsubscribes. */
  onConnected(listener: () => void): () => void {
    this.signals.on('connected', listener);
    return () => this.signals.off('connected', listener);
  }

  /** Called when a write is refused because the server or the account is at its limit. */
  onFull(listener: () => void): void {
    this.signals.on('full', listener);
  }

  async request(subject: string, data: Uint8Array, headers?: MsgHdrs): Promise<Buffer> {
    return this.current().requests.send(subject, data, headers);
  }

  async publish(subject: string, data: Outgoing, headers?: MsgHdrs): Promise<Stored> {
    const { requests, quorum, rewinds } = this.current();
    const { successes } = this.failingWrites;
    try {
      const answer = JSON.parse((await requests.send(subject, data, headers)).toString()) as Answer;
      const { stream, seq, duplicate, error } = answer;
      if (error) {
        const refusal = new PublishRefused(error.err_code, error.description);
        await rewinds.lookAfter(refusal, stream);
        throw refusal;
      }
      if (!duplicate && !rewinds.follows(stream, seq) && !(await rewinds.isSound(stream)))
        throw new BrokerUnavailable('away', `NATS gave a sequence of ${stream} twice`, false);
      this.failingWrites.succeeded(subject);
      quorum.confirm();
      return answer;
    } catch (error) {
      this.noteFailedWrite(subject, error, successes !== this.failingWrites.successes);
      throw error;
    }
  }

  /** With counts for the `subjects` that match. While a stream has no leader, a copy that is behind may answer. */
  async stateOf(stream: string, subjects?: string): Promise<StreamState> {
    const filter = subjects ? { subjects_filter: subjects } : undefined;
    const { state, cluster } = await this.manager.streams.info(stream, filter);
    if (this.clustered && !cluster?.leader) {
      throw new BrokerUnavailable('away', `${stream} has no leader`);
    }
    return state;
  }

  /** One that is gone already is no fault. Unless it is overwritten, its bytes stay in their file. */
  async deleteMessage(stream: string, sequence: number, { overwrite = false } = {}): Promise<void> {
    await this.manager.streams
      .deleteMessage(stream, sequence, overwrite)
      .catch(ignoring(JetStreamCode.messageDeleteFailed, JetStreamCode.sequenceNotFound));
  }

  /** Repeats `action` through any outage, until it succeeds or `signal` aborts. */
  persist<Result>(action: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    return persist(action, signal, (error) => this.noteFailure(error));
  }

  /** A failure on a live connection may mean that a stream has gone, so they are checked. */
  noteFailure(error: unknown): void {
    if (this.closed.aborted) return;
    if (this.faults.report(error, 'work on the streams is held up') !== 'outage') return;
    if (Date.now() - this.complainedAt < COMPLAINT_INTERVAL_MS) return;
    this.complainedAt = Date.now();
    this.log.warn({ cause: String(error) }, 'a request to NATS failed and will be tried again');
    if (this.connected) this.checkStreams();
  }

  reportLoss(streams: readonly string[]): void {
    this.metrics.losses.inc();
    this.log.error(
      { streams },
      'DATA LOST: NATS no longer has what it stored, so accepted events may never be delivered',
    );
  }

  /** A refusal of the message itself, such as of a lease that is taken, says nothing of the store. */
  private noteFailedWrite(subject: string, error: unknown, othersWorked: boolean): void {
    const isFull = hasCode(error, JetStreamCode.serverFull, JetStreamCode.accountFull);
    if (isFull) this.signals.emit('full');
    if (isFull || hasCode(error, JetStreamCode.storeFailed)) {
      this.failingWrites.failed(subject, false);
    } else if (error instanceof BrokerUnavailable && !(error instanceof PublishRefused)) {
      this.failingWrites.failed(subject, !error.certain && !othersWorked);
    }
  }

  private current(): StandingLink {
    if (!this.link || !this.connected) throw new BrokerUnavailable('away', 'NATS is not reachable');
    return this.link;
  }

  /** The client reconnects by itself; the outer loop is for errors that make it give up. */
  private async maintain(): Promise<void> {
    while (!this.closed.aborted) {
      const connection = await this.persist(
        () => connectToNats(natsConnectionOptions(this.settings)),
        this.closed,
      );
      if (this.closed.aborted) return connection.close();
      const link = await linkOver(connection, this.namespace);
      const quorum = new QuorumWatch(connection, this.namespace, this.log, () => this.connected);
      const rewinds = new RewindWatch(link, () => this.setOnline(true));
      this.link = { ...link, requests: new Requests(link), quorum, rewinds };
      void this.follow(connection);
      this.setOnline(true);
      await connection.closed();
      this.setOnline(false);
    }
  }

  private async follow(connection: NatsConnection): Promise<void> {
    for await (const status of connection.status()) {
      const { type } = status;
      const denied = deniedIn(status, this.namespace);
      if (denied) this.faults.report(new Error(denied), 'NATS denies a permission');
      if (type === Events.Disconnect) this.setOnline(false);
      if (type === Events.Reconnect) this.setOnline(true);
    }
  }

  private setOnline(online: boolean): void {
    this.server = this.link?.connection.info ?? this.server;
    this.link?.rewinds.meet(this.server);
    const fault = online ? (faultOfServer(this.server) ?? this.link?.rewinds.fault) : undefined;
    this.online = online && !fault;
    if (fault) return this.log.error({}, fault.message);
    if (online) {
      this.failingWrites.forget();
      // Work resumes without waiting for the check, which stalls while a cluster elects leaders.
      if (this.prepared) this.announceConnected();
      return this.checkStreams();
    }
    this.link?.requests.failAll();
    if (!this.closed.aborted) this.log.warn({}, 'the connection to NATS was lost');
  }

  private checkStreams(): void {
    this.checking ??= this.persist(() => this.prepare(), this.closed)
      .catch(() => undefined)
      .finally(() => (this.checking = undefined));
  }

  private async prepare(): Promise<void> {
    if (!this.link || !this.online) throw new BrokerUnavailable('away', 'NATS is not reachable');
    const known = this.layout?.partitions;
    const { layout, names, created, copies, sized } = await ensureStreams(
      this.link,
      this.settings,
      { knownPartitions: known },
    );
    await this.link.rewinds.survey();
    const { partitions } = layout;
    if (known !== undefined && created.length > 0) this.reportLoss(created);
    if (known === undefined && partitions !== (this.settings.partitions ?? partitions)) {
      this.log.warn({ partitions }, 'HOOKJET_PARTITIONS is ignored: the streams already exist');
    }
    const asked = this.settings.streamReplicas;
    if (known === undefined && asked !== undefined && this.clustered && copies < asked) {
      this.log.warn({ copies }, 'the streams have too few copies; `hookjet migrate` adds more');
    }
    this.layout = layout;
    this.copies = copies;
    this.sized = sized;
    this.streamNames = new Set(names);
    if (asked === undefined && this.clustered && copies < COPIES) {
      this.addingCopies ??= this.addCopiesWhenPossible()
        .catch(() => undefined)
        .finally(() => (this.addingCopies = undefined));
    }
    if (!this.prepared) {
      this.prepared = true;
      if (this.online) this.announceConnected();
    }
    // The server may have been upgraded since the last look, with no migration.
    await liftConsumerLimits(this.link, partitions);
  }

  /** A cluster whose third server has yet to join cannot be told from a cluster of two. */
  private async addCopiesWhenPossible(): Promise<void> {
    this.log.warn({ copies: this.copies }, 'the streams get three copies once NATS can hold them');
    while (this.copies < COPIES) {
      await sleep(ADD_COPIES_INTERVAL_MS, undefined, { signal: this.closed });
      try {
        await addCopies(this.current(), this.streamNames);
        this.copies = COPIES;
      } catch (error) {
        if (!cannotHaveCopies(error)) this.noteFailure(error);
      }
    }
  }

  private announceConnected(): void {
    this.log.info({ server: this.connection.info?.version }, 'connected to NATS');
    this.signals.emit('connected');
  }
}
