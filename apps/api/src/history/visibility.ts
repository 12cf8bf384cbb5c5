import type { Target } from '@hookjet/delivery-log';
import { Directory, type EndpointSnapshot, type WorkspaceSnapshot } from '@hookjet/directory';
import type { EndpointUid, WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access';
import { Problem } from '../http';
import { canSee, mayUseEndpoints } from '../management';

/** A workspace as it stands, and the part of it that one caller may see. */
export class VisibleEndpoints {
  constructor(
    private readonly caller: Caller,
    readonly workspace: WorkspaceSnapshot,
  ) {}

  byUid(uid: EndpointUid): EndpointSnapshot | undefined {
    const endpoint = this.workspace.endpoints.get(uid);
    return endpoint && canSee(this.caller, endpoint) ? endpoint : undefined;
  }

  /** Throws 404 for one that the caller may not see. */
  target(id: string): Target {
    const [endpoint] = this.matching(id);
    if (!endpoint) throw Problem.notFound('endpoint');
    return { workspace: this.workspace, endpoint };
  }

  /** What a search has to be confined to; undefined for the whole workspace. */
  confine(id: string | undefined): EndpointUid[] | undefined {
    if (id === undefined && this.caller.admin) return undefined;
    return this.matching(id).map((endpoint) => endpoint.uid);
  }

  private matching(id: string | undefined): EndpointSnapshot[] {
    return [...this.workspace.endpoints.values()].filter(
      (endpoint) => (id === undefined || endpoint.id === id) && canSee(this.caller, endpoint),
    );
  }
}

@Injectable()
export class Visibility {
  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
  ) {}

  async of(caller: Caller): Promise<VisibleEndpoints> {
    mayUseEndpoints(caller);
    return new VisibleEndpoints(caller, await this.workspaceOf(caller));
  }

  async workspaceOf({ workspace: { uid } }: Caller): Promise<WorkspaceSnapshot> {
    const workspace = await this.latest(uid);
    if (!workspace) throw Problem.notFound('workspace');
    return workspace;
  }

  /** Null once it is deleted. */
  async latest(uid: WorkspaceUid): Promise<WorkspaceSnapshot | null> {
    return this.directory.load(uid, await this.database.revisionOf(uid));
  }
}
