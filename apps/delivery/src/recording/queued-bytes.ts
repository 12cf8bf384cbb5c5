import type { QueueSize, State, StateTable, Storage } from '@hookjet/broker';
import type { WorkspaceUid } from '@hookjet/records';

/** A workspace with less is left to the average, and one that has changed by less is not saved again. */
const SAVED = { fromBytes: 256 * 1024, afterChangeOf: 0.05 };

/**
 * Tells everyone how much storage each workspace's queues take. The broker knows only the partition's
 * total, so the figures are also saved for the next owner.
 */
export class QueuedBytes {
  private readonly table: StateTable<{ bytes: [WorkspaceUid, number][] }>;
  private saved = new Map<WorkspaceUid, number>();
  private readonly means = new Map<WorkspaceUid, number>();
  private meanOfOthers = 0;

  constructor(
    state: State,
    private readonly storage: Storage,
  ) {
    this.table = state.table('queued');
  }

  async load(): Promise<void> {
    this.saved = new Map((await this.table.load()).get('bytes')?.bytes);
  }

  /** Works out how large the messages are that the last owner left. */
  inherit(sizes: readonly QueueSize[]): void {
    const counts = new Map<WorkspaceUid, number>();
    for (const { workspace, messages } of sizes) {
      counts.set(workspace, (counts.get(workspace) ?? 0) + messages);
    }
    const others = { bytes: sizes[0]?.partitionBytes ?? 0, messages: 0 };
    for (const [workspace, messages] of counts) {
      const bytes = Math.min(this.saved.get(workspace) ?? 0, others.bytes);
      others.bytes -= bytes;
      if (bytes > 0) this.means.set(workspace, bytes / messages);
      else others.messages += messages;
    }
    // What is left over may be a large backlog's growth since it was saved, which is not theirs.
    const most = this.means.size > 0 ? SAVED.fromBytes / others.messages : Infinity;
    this.meanOfOthers = others.messages && Math.min(others.bytes / others.messages, most);
  }

  meanOf(workspace: WorkspaceUid): number {
    return this.means.get(workspace) ?? this.meanOfOthers;
  }

  /** It fails only with the lease, so the caller need not wait. */
  report(all: ReadonlyMap<WorkspaceUid, number>): Promise<void> {
    this.storage.report('queues', all);
    const large = [...all].filter(([, bytes]) => bytes >= SAVED.fromBytes);
    const isSaved = ([workspace, bytes]: [WorkspaceUid, number]): boolean =>
      Math.abs(bytes - (this.saved.get(workspace) ?? 0)) < bytes * SAVED.afterChangeOf;
    if (large.length === this.saved.size && large.every(isSaved)) return Promise.resolve();
    this.saved = new Map(large);
    return this.table.put('bytes', { bytes: large }).catch(() => undefined);
  }
}
