import type { HistoryEntry } from '@hookjet/broker';
import type { HistoryPlace } from '@hookjet/delivery-log';
import { type Selection, type Selector, selectorOf } from '@hookjet/policy';
import {
  type Decision,
  type Delivery,
  isStamp,
  type Stamp,
  timeOf,
  type WorkspaceUid,
} from '@hookjet/records';

/** The most that a profile may set. */
const LONGEST_COLLAPSE_WINDOW_MS = 86_400_000;

type Described = Omit<Decision, 'outcome'>;

const keyOf = (workspace: WorkspaceUid, eventId: string): string => `${workspace} ${eventId}`;

/** Collects a selection's events from the records of a stream, which it must be given in order. */
export class HistoryMatcher {
  readonly found = new Map<Stamp, WorkspaceUid>();
  /** The windows that it has seen selected events enter have all closed by this time. */
  heldUntil = 0;
  private readonly selects: Selector;
  private readonly workspaces?: ReadonlySet<WorkspaceUid>;
  private readonly carried: Map<string, readonly string[]>;

  constructor(selection: Selection, carriers: HistoryPlace['carriers']) {
    this.selects = selectorOf(selection);
    this.workspaces = selection.workspaces && new Set(selection.workspaces);
    this.carried = new Map(carriers);
  }

  get carriers(): HistoryPlace['carriers'] {
    return [...this.carried];
  }

  take(record: HistoryEntry['record']): void {
    if (record?.kind === 'events') {
      for (const { head, recipients } of record.events) {
        this.takeEvent({ ...head, recipients: recipients.map(({ userId }) => userId) });
      }
    } else if (record?.kind === 'updates') {
      for (const { delivery } of record.deliveries) this.takeDelivery(delivery);
    } else if (record?.kind === 'pack') {
      // Fan-out records what was collapsed, then the carrier's deliveries, then its decision.
      for (const decision of record.decisions) this.takeDecision(decision);
      for (const { delivery } of record.deliveries) this.takeDelivery(delivery);
      for (const { workspace, id, outcome } of record.decisions) {
        if (outcome === 'routed') this.carried.delete(keyOf(workspace, id));
      }
    }
  }

  private takeEvent(event: Described): boolean {
    const { acceptance, id, type, recipients = [] } = event;
    const name = { acceptance, eventId: id, eventType: type };
    return this.selects(name, { ...event, recipients }) === true && this.add(event);
  }

  private takeDecision(decision: Decision): void {
    const { workspace, acceptance, outcome, collapsedInto, recipients } = decision;
    if (!this.takeEvent(decision) || !recipients) return;
    if (outcome === 'held') {
      this.heldUntil = Math.max(this.heldUntil, timeOf(acceptance) + LONGEST_COLLAPSE_WINDOW_MS);
    } else if (collapsedInto !== undefined) {
      const key = keyOf(workspace, collapsedInto);
      this.carried.set(key, [...new Set([...(this.carried.get(key) ?? []), ...recipients])]);
    }
  }

  /** A body that was made for one recipient has that user's id in its key. */
  private takeDelivery(delivery: Delivery): void {
    const { workspace, eventId, bodyKey } = delivery;
    const recipient = /:(.*)/s.exec(bodyKey)?.[1];
    const isCarrier = recipient && this.carried.get(keyOf(workspace, eventId))?.includes(recipient);
    if (isCarrier || this.selects(delivery)) this.add(delivery);
  }

  private add({ workspace, acceptance }: Pick<Decision, 'workspace' | 'acceptance'>): boolean {
    const isSound = isStamp(acceptance) && Number.isSafeInteger(workspace);
    if (!isSound || this.workspaces?.has(workspace) === false) return false;
    this.found.set(acceptance, workspace);
    return true;
  }
}
