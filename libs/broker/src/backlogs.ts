import { randomUUID } from 'node:crypto';
import type { WorkspaceUid } from '@hookjet/records';
import { Broadcast } from './broadcast';
import type { Broker } from './broker';
import type { BacklogStage } from './partition-streams';

/** Owners report every second. A report outlasts a change of owner, but not a lost last word. */
const HOLDS_MS = 60_000;
/** Of each partition and stage. Any other workspace is far from filling the broker. */
const REPORTED = { largest: 100, fromBytes: 256 * 1024 };

interface Report {
  readonly from: string;
  readonly partition: number;
  readonly stage: BacklogStage;
  readonly bytes: readonly (readonly [WorkspaceUid, number])[];
}

/** How much of the broker's storage each workspace's unfinished work takes, as its owners say. */
export class Backlogs {
  private readonly parts = new Map<string, { at: number; bytes: Map<WorkspaceUid, number> }>();
  private readonly id = randomUUID();
  private readonly broadcast: Broadcast<Report>;

  constructor(private readonly broker: Broker) {
    this.broadcast = new Broadcast(broker, 'backlogs');
    this.broadcast.listen((report) => {
      // Its own report is known already, and must not undo what has been counted since.
      if (report.from !== this.id) this.note(report);
    });
  }

  report(partition: number, stage: BacklogStage, all: ReadonlyMap<WorkspaceUid, number>): void {
    const bytes = [...all]
      .filter(([, each]) => each >= REPORTED.fromBytes)
      .sort(([, a], [, b]) => b - a)
      .slice(0, REPORTED.largest);
    const isNews = bytes.length > 0 || this.current(`${stage} ${partition}`)?.bytes.size;
    if (!isNews) return;
    const report = { from: this.id, partition, stage, bytes };
    this.note(report);
    this.broadcast.send(report);
  }

  /** A small store can fill between two reports, so an owner counts its own writes until the next. */
  grow(workspace: WorkspaceUid, stage: BacklogStage, bytes: number): void {
    const key = `${stage} ${this.broker.partitionOf(workspace)}`;
    const part = this.current(key) ?? { at: Date.now(), bytes: new Map<WorkspaceUid, number>() };
    part.bytes.set(workspace, (part.bytes.get(workspace) ?? 0) + bytes);
    this.parts.set(key, part);
  }

  /** Of one copy. */
  bytesOf(workspace: WorkspaceUid, stage: BacklogStage): number {
    const key = `${stage} ${this.broker.partitionOf(workspace)}`;
    return this.current(key)?.bytes.get(workspace) ?? 0;
  }

  private note({ partition, stage, bytes }: Report): void {
    this.parts.set(`${stage} ${partition}`, { at: Date.now(), bytes: new Map(bytes) });
  }

  private current(key: string): { at: number; bytes: Map<WorkspaceUid, number> } | undefined {
    const part = this.parts.get(key);
    return part && Date.now() - part.at < HOLDS_MS ? part : undefined;
  }
}
