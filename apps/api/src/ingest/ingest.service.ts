import { Broker, RequestKeys } from '@hookjet/broker';
import {
  type BatchLimits,
  differenceBetween,
  invalid,
  Refusal,
  type UnreadEvent,
} from '@hookjet/payload';
import { newEventId } from '@hookjet/profiles';
import { type AcceptedEvent, newStamp } from '@hookjet/records';
import { hashToken } from '@hookjet/secrets';
import { Settings } from '@hookjet/settings';
import { Tracing } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Turn } from '../http';
import { faultOfKey, KEY_REUSED } from '../idempotency';
import { Appender } from './appender';
import { type CheckedEvent, Checker, type Reading, RequestDigest, type Verdict } from './checker';
import { IngestLimits } from './ingest-limits';
import { type HeaderReader, type Producer, Producers } from './producers';
import { isRefused, isTransient, type Refused, type Result, type Transport } from './result';
import { Tally } from './tally';

/** An authenticated request. */
export interface Call {
  readonly transport: Transport;
  readonly producer: Producer;
  readonly traceparent: string | undefined;
  readonly startedAt: number;
  /** Of the producer and the request's `Idempotency-Key`, if it has one. */
  readonly keyHash: string | undefined;
}

const digestFor = ({ keyHash }: Call): RequestDigest | undefined =>
  keyHash === undefined ? undefined : new RequestDigest(keyHash);

function conflict({ id, idempotencyKey }: CheckedEvent['draft'], field: string): Refused {
  const location = id ? 'id' : 'idempotency_key';
  const message = `"${id ?? idempotencyKey}" was used for an event that differs in ${field}; each event, and each retraction, needs its own`;
  return new Refusal('EVENT_ID_CONFLICT', `${location}: ${message}`, [{ location, message }]);
}

/** No event waits for the one before to be stored, yet they reach the broker in the order given. */
async function inOrder(
  verdicts: readonly Verdict[],
  store: (verdict: Verdict, index: number) => Promise<Result>,
): Promise<Result[]> {
  const turn = new Turn();
  const stored: Promise<Result>[] = [];
  for (const verdict of verdicts) {
    if (stored.length > 0 && turn.isOver) await turn.next();
    stored.push(store(verdict, stored.length));
  }
  return Promise.all(stored);
}

/** Accepts events, whatever the transport. No method rejects: every outcome is a result. */
@Injectable()
export class IngestService {
  constructor(
    private readonly settings: Settings,
    private readonly producers: Producers,
    private readonly checker: Checker,
    private readonly ingestLimits: IngestLimits,
    private readonly broker: Broker,
    private readonly appender: Appender,
    private readonly requestKeys: RequestKeys,
    private readonly tally: Tally,
    private readonly tracing: Tracing,
  ) {}

  /** Read for each request, since the broker's own limit is known only while it is connected. */
  get limits(): BatchLimits {
    const { maxEventDepth, maxRecipients, maxBatchEvents, maxBatchBytes } = this.settings;
    const brokerLimit = this.broker.connected ? this.broker.maxEventBytes : Infinity;
    const maxEventBytes = Math.min(this.settings.maxEventBytes, brokerLimit);
    return { maxEventBytes, maxEventDepth, maxRecipients, maxBatchEvents, maxBatchBytes };
  }

  async authenticate(transport: Transport, header: HeaderReader): Promise<Call | Refused> {
    const startedAt = Date.now();
    const producer = await this.producers
      .identify(header)
      .catch((error: unknown) => this.tally.explain(error));
    if (isRefused(producer)) return this.tally.refuse(transport, producer);
    const key = header('idempotency-key')?.trim();
    const fault = key === undefined ? undefined : faultOfKey(key);
    if (fault) return this.tally.refuse(transport, invalid([fault]));
    const keyHash = key && hashToken(`${producer.tokenHash} ${key}`);
    return { transport, producer, traceparent: header('traceparent'), startedAt, keyHash };
  }

  async publish(call: Call, reading: Reading): Promise<Result> {
    const digest = digestFor(call);
    const verdicts = await this.checker.check(call.producer, [reading], digest);
    const results = await this.storeOnce(call, verdicts, digest);
    return isRefused(results) ? results : (results[0] as Result);
  }

  /** A result for each event, but an outage that let nothing through refuses the batch as a whole. */
  async publishBatch(
    call: Call,
    events: readonly UnreadEvent[] | Refused,
  ): Promise<Result[] | Refused> {
    const digest = digestFor(call);
    const verdicts = isRefused(events)
      ? events
      : await this.checker.checkBatch(call.producer, events, digest);
    if (isRefused(verdicts)) return this.tally.refuse(call.transport, verdicts);
    const results = await this.storeOnce(call, verdicts, digest);
    if (isRefused(results)) return results;
    return (results.every(isRefused) && results.find(isTransient)) || results;
  }

  /** For the events of a stream, which no `Idempotency-Key` covers. */
  async publishEach(call: Call, readings: readonly Reading[]): Promise<Result[]> {
    const verdicts = await this.checker.check(call.producer, readings, undefined);
    const results = await this.storeOnce(call, verdicts, undefined);
    return isRefused(results) ? readings.map(() => results) : results;
  }

  /** A request in which nothing can be stored does not use its `Idempotency-Key` up. */
  private async storeOnce(
    call: Call,
    checked: readonly Verdict[],
    digest: RequestDigest | undefined,
  ): Promise<Result[] | Refused> {
    const admission = this.ingestLimits.admissionFor(checked);
    const verdicts = admission ? await admission.admit(checked) : checked;
    const request = digest && !verdicts.every(isRefused) ? digest.finish() : undefined;
    const refusal = digest && request && (await this.tie(digest.keyHash, request));
    if (refusal) {
      admission?.cancel();
      return this.tally.refuse(call.transport, refusal);
    }
    const store = (verdict: Verdict, index: number): Promise<Result> =>
      this.store(call, verdict, request && `${request}.${index}`);
    const results = await inOrder(verdicts, store);
    if (admission)
      await admission.settle(results, (index) => store(checked[index] as Verdict, index));
    this.tally.record(call.transport, results);
    return results;
  }

  private tie(keyHash: string, request: string): Promise<Refused | undefined> {
    return this.requestKeys.tie(keyHash, request).then(
      (isTied) => (isTied ? undefined : new Refusal('IDEMPOTENCY_KEY_REUSED', KEY_REUSED)),
      (error: unknown) => this.tally.explain(error),
    );
  }

  /** `place` is the event's place in a request with an `Idempotency-Key`. */
  private async store(call: Call, verdict: Verdict, place: string | undefined): Promise<Result> {
    if (isRefused(verdict)) return verdict;
    const { draft } = verdict;
    // No id has a dot, so the kinds of key never meet.
    const key = draft.id ?? (draft.idempotencyKey && `key.${draft.idempotencyKey}`) ?? place;
    try {
      const event = this.accept(call, verdict);
      const earlier = key
        ? await this.appender.appendOnce(event, key)
        : await this.appender.append(event, draft.size);
      if (!earlier) return { id: event.head.id, duplicate: false };
      const field = differenceBetween(earlier, event);
      return field ? conflict(draft, field) : { id: earlier.head.id, duplicate: true };
    } catch (error) {
      return this.tally.explain(error);
    }
  }

  private accept(call: Call, { draft, workspace }: CheckedEvent): AcceptedEvent {
    const now = Date.now();
    const id = draft.id ?? newEventId(workspace.profile);
    const traceparent = this.tracing.enabled
      ? this.tracing.record('hookjet.accept', call.traceparent, call.startedAt, now, {
          'hookjet.workspace': workspace.id,
          'hookjet.event.id': id,
          'hookjet.event.type': draft.type,
          'hookjet.transport': call.transport,
        })
      : undefined;
    return {
      head: {
        workspace: workspace.uid,
        acceptance: newStamp(now),
        id,
        type: draft.type,
        occurredAt: draft.occurredAt ?? now,
        reference: draft.reference,
        producerKeyId: call.producer.keyId,
        audience: draft.audience,
        collapseKey: draft.collapseKey,
        retract: draft.retract || undefined,
        removeRecipients: draft.removeRecipients,
        traceparent,
      },
      data: draft.data,
      workspaceData: draft.workspaceData,
      recipients: draft.recipients,
    };
  }
}
