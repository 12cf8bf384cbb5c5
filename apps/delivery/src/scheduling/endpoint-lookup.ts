import type { QueueAddress } from '@hookjet/broker';
import type { EndpointSnapshot, WorkspaceSnapshot } from '@hookjet/directory';
import type { WorkspaceSettings } from '../ports';

/** Finds a lane's endpoint in the settings: never older than any delivery that the lane was given. */
export class EndpointLookup {
  workspace?: WorkspaceSnapshot | null;
  private revision = 0;
  private loading = false;
  /** The last load failed. Only a sweep tries again, so that an outage causes no busy loop. */
  unavailable = false;

  constructor(
    private readonly settings: WorkspaceSettings,
    private readonly address: QueueAddress,
    private readonly onLoaded: () => void,
  ) {}

  require(revision: number): void {
    this.revision = Math.max(this.revision, revision);
  }

  /** Null if it has been deleted; undefined while it is not known. */
  current(): EndpointSnapshot | null | undefined {
    this.workspace = this.settings.peek(this.address.workspace, this.revision);
    if (this.workspace === undefined) {
      if (!this.unavailable) this.load();
      return undefined;
    }
    this.unavailable = false;
    return this.workspace?.endpoints.get(this.address.endpoint) ?? null;
  }

  load(): void {
    if (this.loading) return;
    this.loading = true;
    const end = (unavailable: boolean): void => {
      this.loading = false;
      this.unavailable = unavailable;
      this.onLoaded();
    };
    this.settings.load(this.address.workspace, this.revision).then(
      () => end(false),
      () => end(true),
    );
  }
}
