import { Broker, Dispatch, Queues } from '@hookjet/broker';
import { CatchUp, WaitingDeliveries, type WaitingEndpoint } from '@hookjet/delivery-log';
import { firstStampAt, type Stamp } from '@hookjet/records';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';
import { AuditPlan, type Backlog, type Line } from './audit-plan';
import { Audits } from './audits';

const ROUND_MS = 5000;
/** Counting takes no more than this share of the time, however many deliveries wait. */
const DUTY = 0.01;
const HELD_UP = 'The search for dropped deliveries is held up';

/**
 * The log is a second copy of all unfinished work. If the broker drops a message that it had
 * confirmed, its deliveries stay unfinished here while no stream holds them, and are sent again.
 * Each round counts what waits, and starts the audits that are due.
 */
@Injectable()
export class DroppedDeliveries extends BackgroundTask {
  private readonly plan = new AuditPlan();
  private readonly running = new Map<Line, { backlogs: Backlog[]; ending: AbortController }>();

  constructor(
    private readonly broker: Broker,
    private readonly dispatch: Dispatch,
    private readonly queues: Queues,
    private readonly catchUp: CatchUp,
    private readonly waiting: WaitingDeliveries,
    private readonly audits: Audits,
    log: Log,
  ) {
    super('The search for dropped deliveries', log);
    // What was read may have come from a server that was cut off, or from streams that are gone.
    broker.onConnected(() => {
      this.endAudits();
      this.plan.forget();
    });
  }

  override async run(signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.endAudits());
    await super.run(signal);
  }

  protected async step(signal: AbortSignal): Promise<number> {
    const before = firstStampAt(Date.now() - ROUND_MS);
    let queryMs = 0;
    const timed = async <Result>(query: Promise<Result>): Promise<Result> => {
      const startedAt = performance.now();
      return query.finally(() => (queryMs += performance.now() - startedAt));
    };

    const sized = await this.withSizes(await timed(this.waiting.endpoints(before)));
    const uids = sized.map(({ endpoint }) => endpoint);
    const counts = uids.length > 0 ? await timed(this.waiting.counts(uids, before)) : undefined;
    const inAudit = new Set(
      [...this.running.values()].flatMap(({ backlogs }) => backlogs.map((each) => each.endpoint)),
    );
    const backlogs = sized
      .map((each) => ({ ...each, deliveries: counts?.get(each.endpoint) ?? 0 }))
      .filter(({ endpoint, deliveries }) => deliveries > 0 && !inAudit.has(endpoint));
    for (const [line, due] of this.plan.next(backlogs, performance.now())) {
      if (!this.running.has(line) && !signal.aborted) void this.audit(line, due, before);
    }
    return Math.max(ROUND_MS, queryMs / DUTY);
  }

  /** It leaves out a partition that is in trouble, so that the others are still searched. */
  private async withSizes(endpoints: WaitingEndpoint[]): Promise<Omit<Backlog, 'deliveries'>[]> {
    const ofPartition = async (partition: number): Promise<Omit<Backlog, 'deliveries'>[]> => {
      const own = endpoints.filter((each) => this.broker.partitionOf(each.workspace) === partition);
      if (!own[0]) return [];
      const packs = await this.dispatch.sizes(partition);
      const queues = await this.queues.lengths(partition);
      // Else a queue that is being worked off would always seem short.
      await this.catchUp.beforeDeciding(own[0].workspace);
      return own.map((each) => ({
        ...each,
        partition,
        queued: queues.get(each.endpoint)?.deliveries ?? 0,
        messages: queues.get(each.endpoint)?.messages ?? 0,
        packs: packs.get(each.workspace) ?? 0,
      }));
    };
    const sized = Array.from({ length: this.broker.partitions }, (_, partition) =>
      ofPartition(partition).catch((error: unknown) => {
        this.faults.report(error, HELD_UP, { partition });
        return [];
      }),
    );
    return (await Promise.all(sized)).flat();
  }

  private async audit(line: Line, backlogs: Backlog[], before: Stamp): Promise<void> {
    const ending = new AbortController();
    const startedAt = performance.now();
    this.running.set(line, { backlogs, ending });
    await this.audits
      .run(backlogs, before, ending.signal)
      .catch((error: unknown) => this.faults.report(error, HELD_UP));
    // One that failed has had its turn too, or it could keep the line for ever.
    if (!ending.signal.aborted) this.plan.done(backlogs, startedAt, performance.now());
    this.running.delete(line);
  }

  private endAudits(): void {
    for (const { ending } of this.running.values()) ending.abort();
  }
}
