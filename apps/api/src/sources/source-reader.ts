import { setTimeout as sleep } from 'node:timers/promises';
import {
  Broker,
  type MessageRef,
  SourceFault,
  SourceFeed,
  type SourceMessage,
  SourceStreams,
} from '@hookjet/broker';
import { Outage } from '@hookjet/errors';
import { Faults, Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { type Forwarded, Forwarder, IngestService, RefusalRecorder, type Refused } from '../ingest';
import { forwardedFrom, type MessageOfSource, SourceEvents } from './source-events';
import { type Reader, SourceReading } from './source-reading';
import { type Source, SourceStore } from './source-store';

@Injectable()
export class ReaderServices {
  constructor(
    readonly broker: Broker,
    readonly streams: SourceStreams,
    readonly store: SourceStore,
    readonly ingest: IngestService,
    readonly forwarder: Forwarder,
    readonly recorder: RefusalRecorder,
    readonly faults: Faults,
    readonly log: Log,
  ) {}
}

const PAUSE_MS = { first: 50, longest: 2000 };
const SAVE_POSITION_MS = 5000;

/** Reads one source for as long as this process holds its lease, beginning afresh after any fault. */
export class SourceReader implements Reader {
  private readonly stopping = new AbortController();
  private readonly running: Promise<void>;
  private events: SourceEvents;
  private feed?: SourceFeed;
  private saved = { sequence: 0, at: 0 };
  private complaint?: string;

  constructor(
    source: Source,
    private readonly services: ReaderServices,
  ) {
    this.events = new SourceEvents(source);
    this.running = this.run(this.stopping.signal);
  }

  get source(): Source {
    return this.events.source;
  }

  set source(source: Source) {
    this.events = new SourceEvents(source);
  }

  /** The lot that is being stored is still acked. */
  stop(): Promise<void> {
    this.stopping.abort();
    return this.running;
  }

  /** Before each lot, so that a change holds for the messages that are published after its answer. */
  async verify(isQuiet: boolean): Promise<void> {
    const feed = this.feed as SourceFeed;
    const info = await feed.info();
    if (info.config.description !== this.source.revision)
      throw new Outage('the source has changed');
    if (isQuiet) feed.verify(info);
    this.complaint = undefined;
    if (info.ack_floor.consumer_seq > 0) this.savePosition(info.ack_floor.stream_seq);
  }

  forward(
    messages: readonly SourceMessage[],
    waitOf?: (workspace: string) => Refused | undefined,
  ): Promise<Forwarded<MessageOfSource>[]> {
    const { events, services } = this;
    const { limits } = services.ingest;
    return services.forwarder.forward({
      call: events.newCall(),
      messages: messages.map((message) => forwardedFrom(events.source, message)),
      read: (message) => events.read(message, limits),
      waitOf,
    });
  }

  workspaceOf(message: SourceMessage): string | undefined {
    const { events, services } = this;
    return services.forwarder.workspaceOf(
      { read: (each) => events.read(each, services.ingest.limits) },
      forwardedFrom(events.source, message),
    );
  }

  noteDropped({ sequence }: MessageRef, workspace: string | undefined): void {
    const detail = `The stream dropped message ${sequence} under its own limits before it was acked`;
    this.services.recorder.note(this.events.newCall(), {
      code: 'MESSAGE_DROPPED',
      detail,
      workspace,
    });
    this.services.recorder.countLost();
  }

  private async run(signal: AbortSignal): Promise<void> {
    for (let pause = PAUSE_MS.first; !signal.aborted;) {
      const startedAt = Date.now();
      try {
        this.feed = await this.open();
        await new SourceReading(this.feed, this, signal).run();
      } catch (error) {
        if (!signal.aborted) this.complain(error);
      }
      await this.feed?.close();
      this.feed = undefined;
      const hasWorked = Date.now() - startedAt > PAUSE_MS.longest;
      pause = hasWorked ? PAUSE_MS.first : Math.min(2 * pause, PAUSE_MS.longest);
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  }

  /** It needs Postgres only if the consumer is gone, or is not as this process expects. */
  private async open(): Promise<SourceFeed> {
    const { broker, streams, store } = this.services;
    const found = await streams.consumerOf(this.source);
    if (found?.config.description === this.source.revision) return new SourceFeed(broker, found);
    const bound = await store.locked(this.source.name, async (source) => {
      if (!source) throw new Outage('the source has been deleted');
      this.source = source;
      return streams.bind(source);
    });
    return new SourceFeed(broker, bound);
  }

  private savePosition(sequence: number): void {
    const time = Date.now();
    if (sequence === this.saved.sequence || time - this.saved.at < SAVE_POSITION_MS) return;
    this.saved = { sequence, at: time };
    this.services.store
      .savePosition(this.source, { sequence, time })
      .catch(() => (this.saved.sequence = 0));
  }

  private complain(error: unknown): void {
    const { faults, log } = this.services;
    const source = this.source.name;
    const isFault = error instanceof SourceFault;
    if (!isFault && faults.report(error, 'A source is held up', { source }) !== 'outage') return;
    const cause = isFault ? `${error.field}: ${error.message}` : String(error);
    if (cause === this.complaint) return;
    this.complaint = cause;
    if (isFault) log.error({ source, cause }, 'A source cannot be read');
    else log.info({ source, cause }, 'A source is read afresh');
  }
}
