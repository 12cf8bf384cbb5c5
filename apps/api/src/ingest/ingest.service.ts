import { Injectable } from '@nestjs/common';
import { Broker } from '@hookjet/broker';
import { Directory, type WorkspaceSnapshot } from '@hookjet/directory';
import {
  type BatchLimits,
  checkDraft,
  differenceBetween,
  type EventDraft,
  Refusal,
  shortened,
} from '@hookjet/payload';
import { newEventId } from '@hookjet/profiles';
import { type AcceptedEvent, newStamp } from '@hookjet/records';
import { Settings } from '@hookjet/settings';
import { Tracing } from '@hookjet/telemetry';
import { Appender } from './appender';
import { type HeaderReader, type Producer, Producers } from './producers';
import { reservedNamesIn } from './reserved-names';
import { isRefused, isTransient, type Refused, type Result, type Transport } from './result';
import { Tally } from './tally';

/** An authenticated request. */
export interface Call {
  readonly transport: Transport;
  readonly producer: Producer;
  readonly traceparent: string | undefined;
  readonly startedAt: number;
}

/** An event as read, or why it could not be. */
export type Reading = EventDraft | Refused;

type Workspaces = Map<string, WorkspaceSnapshot | Refused>;

/** A workspace that the key may not use looks the same as one that does not exist. */
function unknownWorkspace(id: string): Refused {
  const message = `"${shortened(id)}" does not exist, or the key is not for it`;
  return new Refusal('WORKSPACE_NOT_FOUND', `workspace: ${message}`, [
    { location: 'workspace', message },
  ]);
}

function conflict({ id, idempotencyKey }: EventDraft, field: string): Refused {
  const location = id ? 'id' : 'idempotency_key';
  const message = `"${id ?? idempotencyKey}" was used for an event that differs in ${field}; each event, and each retraction, needs its own`;
  return new Refusal('EVENT_ID_CONFLICT', `${location}: ${message}`, [{ location, message }]);
}

/** Accepts events, whatever the transport. No method rejects: every outcome is a result. */
@Injectable()
export class IngestService {
  constructor(
    private readonly settings: Settings,
    private readonly producers: Producers,
    private readonly directory: Directory,
    private readonly broker: Broker,
    private readonly appender: Appender,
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
    return { transport, producer, traceparent: header('traceparent'), startedAt };
  }

  async publish(call: Call, reading: Reading): Promise<Result> {
    const [result] = await this.publishEach(call, [reading]);
    return result as Result;
  }

  /** Like `publishEach`, but an outage that let nothing through refuses the batch as a whole. */
  async publishBatch(
    call: Call,
    readings: readonly Reading[] | Refused,
  ): Promise<Result[] | Refused> {
    if (isRefused(readings)) return this.tally.refuse(call.transport, readings);
    const results = await this.publishEach(call, readings);
    return (results.every(isRefused) && results.find(isTransient)) || results;
  }

  async publishEach(call: Call, readings: readonly Reading[]): Promise<Result[]> {
    const workspaces = await this.findWorkspaces(call.producer, readings);
    // Nothing is awaited between events, so they reach the broker in the order given.
    const results = await Promise.all(
      readings.map(async (reading): Promise<Result> => {
        if (isRefused(reading)) return reading;
        const workspace = workspaces.get(reading.workspace) ?? unknownWorkspace(reading.workspace);
        if (isRefused(workspace)) return workspace;
        try {
          const refusal = checkDraft(reading, workspace.profile, reservedNamesIn(workspace));
          if (refusal) return refusal;
          return await this.store(this.accept(call, reading, workspace), reading);
        } catch (error) {
          return this.tally.explain(error);
        }
      }),
    );
    this.tally.record(call.transport, results);
    return results;
  }

  private async store(event: AcceptedEvent, draft: EventDraft): Promise<Result> {
    // No id has a dot, so the two kinds of key never meet.
    const key = draft.id ?? (draft.idempotencyKey && `key.${draft.idempotencyKey}`);
    const earlier = key
      ? await this.appender.appendOnce(event, key)
      : await this.appender.append(event, draft.size);
    if (!earlier) return { id: event.head.id, duplicate: false };
    const field = differenceBetween(earlier, event);
    return field ? conflict(draft, field) : { id: earlier.head.id, duplicate: true };
  }

  /** Only a workspace that this process has not loaded waits for Postgres. */
  private async findWorkspaces(
    producer: Producer,
    readings: readonly Reading[],
  ): Promise<Workspaces> {
    const found: Workspaces = new Map();
    const loads = new Map<string, Promise<void>>();
    for (const reading of readings) {
      if (isRefused(reading)) continue;
      const id = reading.workspace;
      if (found.has(id) || loads.has(id) || producer.workspaces?.has(id) === false) continue;
      const workspace = this.directory.peekById(id);
      if (workspace) found.set(id, workspace);
      else loads.set(id, this.loadInto(found, id));
    }
    if (loads.size > 0) await Promise.all(loads.values());
    return found;
  }

  private async loadInto(found: Workspaces, id: string): Promise<void> {
    const workspace = await this.directory
      .loadById(id)
      .catch((error: unknown) => this.tally.explain(error));
    if (workspace) found.set(id, workspace);
  }

  private accept(call: Call, draft: EventDraft, workspace: WorkspaceSnapshot): AcceptedEvent {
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
