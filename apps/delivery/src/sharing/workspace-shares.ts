import type { WorkspaceUid } from '@hookjet/records';
import type { Capacity } from './capacity';
import { WorkspaceShare } from './workspace-share';

/** The shares of a partition's workspaces. One lasts for as long as a lane or a subject uses it. */
export class WorkspaceShares {
  private readonly shares = new Map<WorkspaceUid, { share: WorkspaceShare; users: number }>();

  constructor(private readonly capacity: Capacity) {}

  use(workspace: WorkspaceUid): WorkspaceShare {
    let entry = this.shares.get(workspace);
    if (!entry) {
      this.shares.set(workspace, (entry = { share: new WorkspaceShare(this.capacity), users: 0 }));
    }
    entry.users++;
    return entry.share;
  }

  stopUsing(workspace: WorkspaceUid): void {
    const entry = this.shares.get(workspace);
    if (entry && --entry.users === 0) this.shares.delete(workspace);
  }
}
