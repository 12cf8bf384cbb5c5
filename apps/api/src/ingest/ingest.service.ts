import { Broker, RequestKeys } from '@hookjet/broker';
import { type BatchLimits, invalid, Refusal, type UnreadEvent } from '@hookjet/payload';
import { newEventId } from '@hookjet/profiles';
import { hashToken } from '@hookjet/secrets';
import { Settings } from '@hookjet/settings';
import { Injectable } from '@nestjs/common';
import type { HeaderReader } from '../access';
import { faultOfKey, KEY_REUSED } from '../idempotency';
import { Acceptor, type Offer } from './acceptor';
import type { Call } from './call';
import { Checker, type Reading, RequestDigest, type Verdict } from './checker';
import { groundsOf } from './grounds';
import { IngestLimits } from './ingest-limits';
import { Producers } from './producers';
import { RefusalRecorder } from './refusal-recorder';
import { isRefused, outageIn, type Refused, type Result, type Transport } from './result';
import { Tally } from './tally';

const digestFor = ({ keyHash }: Call): RequestDigest | undefined =>
  keyHash === undefined ? undefined : new RequestDigest(keyHash);

/** Accepts events, whatever the transport. No method rejects: every outcome is a result. */
@Injectable()
export class IngestService {
  constructor(
    private readonly settings: Settings,
    private readonly producers: Producers,
    private readonly checker: Checker,
    private readonly ingestLimits: IngestLimits,
    private readonly broker: Broker,
    private readonly acceptor: Acceptor,
    private readonly requestKeys: RequestKeys,
    private readonly tally: Tally,
    private readonly recorder: RefusalRecorder,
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
    const call = { transport, producer, traceparent: header('traceparent'), startedAt };
    const key = header('idempotency-key')?.trim();
    if (key === undefined) return call;
    const fault = faultOfKey(key);
    if (fault) return this.refuse(call, invalid([fault]));
    return { ...call, keyHash: hashToken(`${producer.tokenHash} ${key}`) };
  }

  /** Records the refusal of a whole request, or of each of the events that it is known to have. */
  refuse(call: Call, refusal: Refused, verdicts: readonly Verdict[] = [refusal]): Refused {
    this.note(
      call,
      verdicts,
      verdicts.map(() => refusal),
    );
    return this.tally.refuse(call.transport, refusal);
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
    if (isRefused(verdicts)) return this.refuse(call, verdicts);
    const results = await this.storeOnce(call, verdicts, digest);
    if (isRefused(results)) return results;
    return outageIn(results) ?? results;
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
      return this.refuse(call, refusal, checked);
    }
    const results = await this.store(call, verdicts, request);
    if (admission) {
      await admission.settle(results, (places) => {
        const admitted = places.map((place) => checked[place] as Verdict);
        return this.store(call, admitted, request, places);
      });
    }
    this.tally.record(call.transport, results);
    this.note(call, checked, results);
    return results;
  }

  private note(call: Call, verdicts: readonly Verdict[], results: readonly Result[]): void {
    if (call.isUnanswered) return;
    results.forEach((result, index) => {
      if (!isRefused(result)) return;
      const verdict = verdicts[index] as Verdict;
      this.recorder.note(call, groundsOf(result, isRefused(verdict) ? verdict : verdict.draft));
    });
  }

  private tie(keyHash: string, request: string): Promise<Refused | undefined> {
    return this.requestKeys.tie(keyHash, request).then(
      (isTied) => (isTied ? undefined : new Refusal('IDEMPOTENCY_KEY_REUSED', KEY_REUSED)),
      (error: unknown) => this.tally.explain(error),
    );
  }

  /** `request` is its digest, if it has an `Idempotency-Key`. `places` are for only some of its events. */
  private async store(
    call: Call,
    verdicts: readonly Verdict[],
    request: string | undefined,
    places?: readonly number[],
  ): Promise<Result[]> {
    const offers: Offer[] = [];
    verdicts.forEach((verdict, index) => {
      if (isRefused(verdict)) return;
      const { draft, workspace } = verdict;
      const id = draft.id ?? newEventId(workspace.profile);
      const fallbackKey = request && `${request}.${places?.[index] ?? index}`;
      offers.push({ draft, workspace, id, occurredAt: draft.occurredAt, fallbackKey });
    });
    const results = await this.acceptor.accept(call, offers);
    let next = 0;
    return verdicts.map((verdict) => (isRefused(verdict) ? verdict : (results[next++] as Result)));
  }
}
