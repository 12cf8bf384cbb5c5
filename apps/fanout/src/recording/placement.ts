import type { PartitionStreams } from '@hookjet/broker';
import { SHARED, type WorkspaceUid } from '@hookjet/records';
import { costOf } from '@hookjet/shares';

const LEAST_SHARED_COST = 32;
/** What is guessed of an earlier owner's packs. */
const USUAL_PACK_BYTES = 128 * 1024;

interface Heavy {
  /** On its own subject, as last counted. */
  packs: number;
  packBytes: number;
}

/**
 * Says where each workspace's packs go. Light workspaces share packs and a subject. One with more
 * than its share waiting there is heavy: it is packed alone, on a subject of its own, until that is
 * empty. So nothing of its own can be overtaken when it goes back.
 */
export class Placement {
  private readonly heavy = new Map<WorkspaceUid, Heavy>();
  /** About how much each light workspace has in the shared packs, by `costOf`. */
  private readonly shared = new Map<WorkspaceUid, number>();
  private sharedPacks = 0;

  constructor(
    private readonly streams: Pick<PartitionStreams, 'dispatch' | 'connection'>,
    private readonly sharedCost: number,
  ) {}

  get heavyCount(): number {
    return this.heavy.size;
  }

  /** About how much of the broker's storage each heavy workspace's packs take. */
  get packedBytes(): Map<WorkspaceUid, number> {
    return new Map([...this.heavy].map(([uid, { packs, packBytes }]) => [uid, packs * packBytes]));
  }

  subjectOf(workspace: WorkspaceUid): WorkspaceUid {
    return this.heavy.has(workspace) ? workspace : SHARED;
  }

  /** Counts deliveries that are about to be made. False if a light workspace has no room for them. */
  admit(workspace: WorkspaceUid, cost: number): boolean {
    if (this.heavy.has(workspace)) return true;
    const total = (this.shared.get(workspace) ?? 0) + cost;
    // Shared packs count against nobody's share of storage, so a small store allows fewer.
    const ofStore = Math.max(LEAST_SHARED_COST, costOf(this.streams.connection.modestBytes));
    const fits = total <= Math.min(this.sharedCost, ofStore);
    if (fits) this.shared.set(workspace, total);
    return fits;
  }

  makeHeavy(workspace: WorkspaceUid): void {
    this.heavy.set(workspace, { packs: 0, packBytes: 0 });
  }

  notePack(subject: WorkspaceUid, bytes: number): void {
    const heavy = this.heavy.get(subject);
    if (!heavy) return void this.sharedPacks++;
    heavy.packs++;
    heavy.packBytes += (bytes - heavy.packBytes) / heavy.packs;
  }

  /** Asks the broker what is left. No pack may be under way, and one that `isAtWork` stays heavy. */
  async look(isAtWork: (workspace: WorkspaceUid) => boolean): Promise<void> {
    const sizes = await this.streams.dispatch.sizes();
    const left = sizes.get(SHARED) ?? 0;
    sizes.delete(SHARED);
    // The broker counts only packs, so every workspace is taken to have the same part left.
    const part = left < this.sharedPacks ? left / this.sharedPacks : 1;
    for (const [workspace, cost] of this.shared) {
      if (cost * part < 1) this.shared.delete(workspace);
      else this.shared.set(workspace, cost * part);
    }
    this.sharedPacks = left;
    for (const [workspace, heavy] of this.heavy) {
      heavy.packs = sizes.get(workspace) ?? 0;
      if (heavy.packs === 0 && !isAtWork(workspace)) this.heavy.delete(workspace);
    }
    for (const [workspace, packs] of sizes) {
      if (!this.heavy.has(workspace))
        this.heavy.set(workspace, { packs, packBytes: USUAL_PACK_BYTES });
    }
  }
}
