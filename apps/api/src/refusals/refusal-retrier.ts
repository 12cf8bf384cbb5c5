import { type EventLimits, readEvent, Refusal } from '@hookjet/payload';
import {
  Database,
  type Grounds,
  OperatorKey,
  ProducerKey,
  type ProducerMessage,
  type RefusalFilter,
  RefusalQueries,
  RefusalWriter,
  type WholeRefusal,
} from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import {
  type Call,
  Forwarder,
  groundsOf,
  IngestService,
  isRefused,
  type Reading,
  type Refused,
  type Transport,
} from '../ingest';
import { SourceEvents, SourceStore } from '../sources';
import type { RefusalsRetried } from './refusal-fields';

/** How a publisher's messages are read today. */
interface Way {
  readonly call: Call;
  read(message: ProducerMessage, limits: EventLimits): Reading;
}

const publisherOf = ({ transport, source, producer_key_id }: WholeRefusal): string =>
  `${transport} ${source} ${producer_key_id}`;

/** Stretches of one publisher's refusals, in their order. */
function* runsIn(page: readonly WholeRefusal[]): Iterable<WholeRefusal[]> {
  for (let from = 0, end = 1; from < page.length; end++) {
    const [first, next] = [page[from] as WholeRefusal, page[end]];
    if (next && publisherOf(next) === publisherOf(first)) continue;
    yield page.slice(from, end);
    from = end;
  }
}

/** Publishes kept refusals again, oldest first, with their source's present map or their key's rights. */
@Injectable()
export class RefusalRetrier {
  constructor(
    private readonly database: Database,
    private readonly queries: RefusalQueries,
    private readonly writer: RefusalWriter,
    private readonly sources: SourceStore,
    private readonly ingest: IngestService,
    private readonly forwarder: Forwarder,
  ) {}

  async retry(filter: RefusalFilter): Promise<RefusalsRetried> {
    const counts = { retried: 0, left: 0 };
    const waits = new Map<string, Refused>();
    for await (const page of this.queries.pagesOfKept(filter)) {
      for (const run of runsIn(page)) {
        const retried = await this.retryRun(run, waits);
        counts.retried += retried;
        counts.left += run.length - retried;
      }
    }
    return counts;
  }

  /** `waits` has the workspaces that have met a 429 or 503, whose later events must not overtake. */
  private async retryRun(
    run: readonly WholeRefusal[],
    waits: Map<string, Refused>,
  ): Promise<number> {
    const way = await this.wayOf(run[0] as WholeRefusal);
    if (isRefused(way)) {
      await this.writer.explain(
        run.map(({ id }) => id),
        way,
      );
      return 0;
    }
    const { limits } = this.ingest;
    const forwarded = await this.forwarder.retry({
      call: way.call,
      messages: run.map(({ id, message }) => ({
        ...(message as ProducerMessage),
        id,
      })),
      read: (message) => way.read(message, limits),
      waitOf: (workspace) => waits.get(workspace),
    });
    const again = new Map<number, Grounds>();
    for (const { message, result, subject, holdsUp } of forwarded) {
      if (!isRefused(result)) continue;
      again.set(message.id, groundsOf(result, subject));
      if (holdsUp) waits.set(holdsUp, result);
    }
    const accepted = forwarded.filter(({ isSettled }) => isSettled);
    await this.writer.remove(accepted.map(({ message }) => message.id));
    await this.writer.amend(again);
    return accepted.length;
  }

  private async wayOf({
    transport,
    source,
    producer_key_id,
  }: WholeRefusal): Promise<Way | Refused> {
    if (source !== null) {
      const found = await this.sources.find(source);
      if (!found)
        return new Refusal(
          'UNAUTHORIZED',
          'Its source has been deleted; make it again to retry this',
        );
      const events = new SourceEvents(found);
      return { call: events.newCall(), read: (message, limits) => events.read(message, limits) };
    }
    const producer = await this.publisherWith(producer_key_id);
    if (!producer)
      return new Refusal(
        'UNAUTHORIZED',
        'Its key has been deleted; read the body and publish it anew',
      );
    const call = { transport: transport as Transport, producer, startedAt: Date.now() };
    return { call, read: ({ body }, limits) => readEvent(body, limits) };
  }

  /** Undefined if the key has been deleted. */
  private async publisherWith(id: string | null): Promise<Call['producer'] | undefined> {
    if (id === null) return { workspaces: null };
    const em = this.database.fork();
    const key = await em.findOne(ProducerKey, { id });
    if (key) return { keyId: id, workspaces: key.workspaces && new Set(key.workspaces) };
    const isOperators = await em.count(OperatorKey, { id });
    return isOperators ? { keyId: id, workspaces: null } : undefined;
  }
}
