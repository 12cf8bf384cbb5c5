import { setTimeout as sleep } from 'node:timers/promises';
import { Arrivals } from '@hookjet/delivery-log';
import type { Selection } from '@hookjet/policy';
import { SHARED, type WorkspaceUid } from '@hookjet/records';
import { Database, Workspace } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { type Caller, requireAdmin } from '../access';
import { Problem } from '../http';
import {
  type OperatorSelectionInput,
  requireSomeField,
  requireSound,
  type SelectionInput,
  selectionOf,
} from './selection-input';

/** How long a count waits for the events that were accepted a moment ago. */
const PATIENCE_MS = 2000;
const POLL_MS = 40;

/** Turns a request's fields into the selection of a job. */
@Injectable()
export class Selections {
  constructor(
    private readonly database: Database,
    private readonly arrivals: Arrivals,
  ) {}

  /** `owner` is `SHARED` on the operator's routes. */
  async of(
    owner: WorkspaceUid,
    input: OperatorSelectionInput,
    { mayBeEmpty = false } = {},
  ): Promise<Selection> {
    requireSound(input);
    if (!mayBeEmpty) requireSomeField(input);
    const named = input.workspaces && (await this.uidsOf(input.workspaces));
    return selectionOf(input, owner === SHARED ? named : [owner]);
  }

  /** A member who could select by another user would learn which events were also for them. */
  ofCaller(
    caller: Caller,
    input: SelectionInput,
    options?: { mayBeEmpty: boolean },
  ): Promise<Selection> {
    if (input.recipient !== undefined && input.recipient !== caller.userId)
      requireAdmin(caller, 'Selecting by another recipient');
    return this.of(caller.workspace.uid, input, options);
  }

  /** Before a count, it gives the latest events a moment to reach the log. False if that was too short. */
  async awaitArrivals({ workspaces }: Selection): Promise<boolean> {
    const haveArrived = this.arrivals.watch(workspaces);
    const deadline = Date.now() + PATIENCE_MS;
    while (!(await haveArrived())) {
      if (Date.now() >= deadline) return false;
      await sleep(POLL_MS);
    }
    return true;
  }

  private async uidsOf(ids: string[]): Promise<WorkspaceUid[]> {
    const found = await this.database.fork().find(Workspace, { id: ids });
    const known = new Set(found.map(({ id }) => id));
    const faults = ids.flatMap((id, index) =>
      known.has(id) ? [] : { location: `workspaces[${index}]`, message: 'does not exist' },
    );
    if (faults.length > 0) throw Problem.invalid(faults, 'WORKSPACE_NOT_FOUND');
    return found.map(({ uid }) => uid);
  }
}
