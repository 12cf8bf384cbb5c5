import { derivedEventId, SchemaAllowance } from '@hookjet/profiles';
import type { WorkspaceUid } from '@hookjet/records';
import { Database, type KeptRefusal, type ProducerMessage, RefusalWriter } from '@hookjet/storage';
import { Faults } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Turn } from '../../http';
import { Acceptor } from '../acceptor';
import type { Call } from '../call';
import { Checker, PART_BYTES, type Reading, type Verdict } from '../checker';
import { groundsOf, refusalIn } from '../grounds';
import { IngestLimits } from '../ingest-limits';
import { isRefused, type Refused, type Result } from '../result';
import { Tally } from '../tally';
import { type Candidate, Forwarded, undecided } from './forwarded';
import { OldRepeats } from './old-repeats';

/** Messages in their order, from one publisher. */
export interface Lot<Message> {
  readonly call: Call;
  readonly messages: readonly Message[];
  read(message: Message): Reading;
  /** Why a workspace's messages must wait behind earlier ones, which are not in this lot. */
  waitOf?(workspace: string): Refused | undefined;
}

function candidateOf(forwarded: Forwarded, verdict: Exclude<Verdict, Refused>): Candidate {
  const { draft, workspace } = verdict;
  const { origin, publishedAt, headers } = forwarded.message;
  const id = draft.id ?? derivedEventId(workspace.profile, origin, publishedAt);
  const occurredAt = draft.occurredAt ?? publishedAt;
  const [fallbackKey, traceparent] = [`origin.${origin}`, headers?.traceparent || undefined];
  return {
    draft,
    workspace,
    forwarded,
    id,
    type: draft.type,
    occurredAt,
    fallbackKey,
    traceparent,
  };
}

/**
 * Accepts events whose producer has gone: a source's, a relay's, and refusals that are tried again.
 * Each is stored once however often it comes, and a workspace's keep their order. Nothing rejects.
 */
@Injectable()
export class Forwarder {
  constructor(
    private readonly checker: Checker,
    private readonly oldRepeats: OldRepeats,
    private readonly ingestLimits: IngestLimits,
    private readonly acceptor: Acceptor,
    private readonly database: Database,
    private readonly refusals: RefusalWriter,
    private readonly tally: Tally,
    private readonly faults: Faults,
  ) {}

  /** A message that is not settled afterwards must be forwarded again. */
  async forward<Message extends ProducerMessage>(lot: Lot<Message>): Promise<Forwarded<Message>[]> {
    const all = await this.store(lot, (candidates) => this.oldRepeats.find(candidates));
    await this.keepRefused(lot.call, all);
    this.countSettled(lot.call, all);
    return all;
  }

  /** Likewise for messages that are kept as refusals, and so were not stored before. */
  async retry<Message extends ProducerMessage>(lot: Lot<Message>): Promise<Forwarded<Message>[]> {
    const all = await this.store(lot);
    this.countSettled(lot.call, all);
    return all;
  }

  /** The workspace whose later messages would wait behind this one. */
  workspaceOf<Message>(lot: Pick<Lot<Message>, 'read'>, message: Message): string | undefined {
    const reading = this.read(lot, message);
    return isRefused(reading) ? undefined : reading.workspace;
  }

  private countSettled({ transport }: Call, all: readonly Forwarded[]): void {
    const settled = all.filter(({ isSettled }) => isSettled);
    this.tally.record(
      transport,
      settled.map(({ result }) => result as Result),
    );
  }

  private async store<Message extends ProducerMessage>(
    lot: Lot<Message>,
    findRepeats?: (candidates: Candidate[]) => Promise<void>,
  ): Promise<Forwarded<Message>[]> {
    const all = lot.messages.map((message) => new Forwarded(message));
    const byWorkspace = [...(await this.check(lot, all)).values()];
    await findRepeats?.(byWorkspace.flat());
    const turn = new Turn();
    const stored: Promise<void>[] = [];
    for (const candidates of byWorkspace) {
      if (turn.isOver) await turn.next();
      stored.push(this.storeOfWorkspace(lot.call, undecided(candidates)));
    }
    await Promise.all(stored);
    return all;
  }

  private async check<Message extends ProducerMessage>(
    lot: Lot<Message>,
    all: readonly Forwarded<Message>[],
  ): Promise<Map<WorkspaceUid, Candidate[]>> {
    const byWorkspace = new Map<WorkspaceUid, Candidate[]>();
    const waits = new Map<string, Refused>();
    const allowance = new SchemaAllowance();
    for await (const part of this.readInParts(lot, all)) {
      const readings = part.map(({ subject }) => subject as Reading);
      const verdicts = await this.checker.check(lot.call.producer, readings, undefined, allowance);
      part.forEach((forwarded, index) => {
        const verdict = verdicts[index] as Verdict;
        if (isRefused(verdict)) {
          forwarded.result = verdict;
          if (forwarded.holdsUp) waits.set(forwarded.holdsUp, verdict);
          return;
        }
        const { id, uid } = verdict.workspace;
        forwarded.result = waits.get(id) ?? lot.waitOf?.(id);
        if (forwarded.result) return;
        const candidates = byWorkspace.get(uid) ?? [];
        if (candidates.push(candidateOf(forwarded, verdict)) === 1)
          byWorkspace.set(uid, candidates);
      });
    }
    return byWorkspace;
  }

  private async *readInParts<Message extends ProducerMessage>(
    lot: Lot<Message>,
    all: readonly Forwarded<Message>[],
  ): AsyncGenerator<Forwarded<Message>[]> {
    const turn = new Turn();
    let [from, bytes] = [0, 0];
    for (const [index, forwarded] of all.entries()) {
      if (turn.isOver) await turn.next();
      forwarded.subject = this.read(lot, forwarded.message);
      bytes += forwarded.message.body.length;
      if (bytes < PART_BYTES && index < all.length - 1) continue;
      yield all.slice(from, index + 1);
      [from, bytes] = [index + 1, 0];
    }
  }

  private read<Message>(lot: Pick<Lot<Message>, 'read'>, message: Message): Reading {
    try {
      return lot.read(message);
    } catch (error) {
      return this.tally.explain(error);
    }
  }

  private async storeOfWorkspace(call: Call, fresh: readonly Candidate[]): Promise<void> {
    const admission = this.ingestLimits.admissionFor(fresh);
    (await admission?.admit(fresh))?.forEach((verdict, index) => {
      if (isRefused(verdict)) (fresh[index] as Candidate).forwarded.result = verdict;
    });
    const run = undecided(fresh);
    const results = await this.acceptor.accept(call, run, { isRun: true });
    run.forEach(({ forwarded }, index) => (forwarded.result = results[index]));
    admission?.giveBackUnstored(fresh.map(({ forwarded }) => forwarded.result as Result));
  }

  private async keepRefused(call: Call, all: readonly Forwarded[]): Promise<void> {
    const refused = all.filter(({ result, wait }) => isRefused(result) && !wait);
    if (refused.length === 0 || !this.database.available) return;
    const refusals = refused.map(({ result, subject, message }): KeptRefusal => ({
      ...refusalIn(call, groundsOf(result as Refused, subject)),
      message,
    }));
    try {
      const kept = await this.refusals.keep(refusals);
      for (const forwarded of refused) forwarded.isKept = kept.has(forwarded.message.origin);
    } catch (error) {
      this.faults.report(error, 'Refused messages wait to be kept');
    }
  }
}
