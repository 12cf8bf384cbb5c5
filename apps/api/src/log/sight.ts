import { Injectable } from '@nestjs/common';
import { Directory, type EndpointSnapshot, type WorkspaceSnapshot } from '@hookjet/directory';
import type { EndpointUid, WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import type { Caller } from '../access';
import { canSee, mayUseEndpoints } from '../endpoints';
import { Problem } from '../http';

/** An endpoint, with the revision of the workspace that it was seen in. */
export interface Target {
  readonly workspace: WorkspaceSnapshot;
  readonly endpoint: EndpointSnapshot;
}

/** A workspace as it stands, and the part of it that one caller may see. */
export class Sight {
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
    const [endpoint] = this.visible(id);
    if (!endpoint) throw Problem.notFound('endpoint');
    return { workspace: this.workspace, endpoint };
  }

  /** What a search has to be confined to; undefined for the whole workspace. */
  confine(id: string | undefined): EndpointUid[] | undefined {
    if (id === undefined && this.caller.admin) return undefined;
    return this.visible(id).map((endpoint) => endpoint.uid);
  }

  private visible(id: string | undefined): EndpointSnapshot[] {
    return [...this.workspace.endpoints.values()].filter(
      (endpoint) => (id === undefined || endpoint.id === id) && canSee(this.caller, endpoint),
    );
  }
}

@Injectable()
export class Sights {
  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
  ) {}

  async of(caller: Caller): Promise<Sight> {
    mayUseEndpoints(caller);
    const workspace = await this.latest(caller.workspace.uid);
    if (!workspace) throw Problem.notFound('workspace');
    return new Sight(caller, workspace);
  }

  /** Includes a change that another replica made a moment ago. */
  async latest(uid: WorkspaceUid): Promise<WorkspaceSnapshot | null> {
    const { rows } = await this.database.pool.query<{ revision: string }>(
      'select revision from revisions where uid = $1',
      [uid],
    );
    return this.directory.load(uid, Number(rows[0]?.revision ?? 0));
  }
}
