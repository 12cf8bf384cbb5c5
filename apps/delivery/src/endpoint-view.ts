import type { QueueAddress } from '@hookjet/broker';
import type { Directory, EndpointSnapshot, WorkspaceSnapshot } from '@hookjet/directory';

/** A lane's view of its endpoint: never older than any job that the lane has been given. */
export class EndpointView {
  workspace?: WorkspaceSnapshot | null;
  private revision = 0;
  private loading = false;
  /** The last load failed. Only a sweep tries again, so that an outage causes no busy loop. */
  unavailable = false;

  constructor(
    private readonly directory: Directory,
    private readonly address: QueueAddress,
    private readonly onLoaded: () => void,
  ) {}

  require(revision: number): void {
    this.revision = Math.max(this.revision, revision);
  }

  /** Null if it has been deleted; undefined while it is not known. */
  current(): EndpointSnapshot | null | undefined {
    this.workspace = this.directory.peek(this.address.workspace, this.revision);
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
    this.directory.load(this.address.workspace, this.revision).then(
      () => end(false),
      () => end(true),
    );
  }
}
