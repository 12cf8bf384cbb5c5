import { type Change, Changes, Directory } from '@hookjet/directory';
import type { WorkspaceUid } from '@hookjet/records';
import { Keyring } from '@hookjet/secrets';
import { Settings } from '@hookjet/settings';
import { ApiKey, audit, Database, Endpoint, insertRows, User, Workspace } from '@hookjet/storage';
import { type EntityManager, UniqueConstraintViolationException } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { type Actor, requireKeyring } from '../../access';
import { Problem } from '../../http';
import { Drafter, endpointFrom, reserveEndpointIds } from '../endpoints';
import { holdProfiles } from '../profiles/stored-profiles';
import type { ImportCount, ImportReport, ImportRequest } from './import-fields';
import { takeInventory } from './inventory';
import { Plan, type PlanContext } from './plan';
import { Receipts } from './receipts';

type Part = 'users' | 'keys' | 'endpoints';
type Additions = Record<Part, number>;

const PARTS: readonly Part[] = ['users', 'keys', 'endpoints'];

const conflict = (): Problem =>
  new Problem(
    409,
    'IMPORT_CONFLICT',
    'Something else changed these workspaces meanwhile; repeat the call',
  );

/** The workspaces that the plan changes, and how much it adds to each. */
function additionsOf(plan: Plan): Map<WorkspaceUid, Additions> {
  const none = (): Additions => ({ users: 0, keys: 0, endpoints: 0 });
  const additions = new Map(plan.workspaces.map(({ uid }) => [uid, none()]));
  for (const part of PARTS) {
    for (const { workspaceUid } of plan[part]) {
      const counts = additions.get(workspaceUid) ?? none();
      counts[part] += 1;
      additions.set(workspaceUid, counts);
    }
  }
  return additions;
}

function reportOf({ workspaces, dry_run = false }: ImportRequest, plan: Plan): ImportReport {
  const count = (kind: Part | 'workspaces', given: number): ImportCount => {
    const [created, deleted] = [plan[kind].length, plan.deleted[kind]];
    return { created, existing: given - created - deleted, deleted: deleted || undefined };
  };
  const countOf = (part: Part): ImportCount =>
    count(
      part,
      workspaces.reduce((sum, each) => sum + (each[part]?.length ?? 0), 0),
    );
  return {
    dry_run,
    workspaces: count('workspaces', workspaces.length),
    users: countOf('users'),
    keys: countOf('keys'),
    endpoints: countOf('endpoints'),
  };
}

/** Adds what is missing and leaves what exists or was deleted, all or nothing. */
@Injectable()
export class Importer {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly changes: Changes,
    private readonly keyring: Keyring,
    private readonly drafter: Drafter,
  ) {}

  async run(actor: Actor, request: ImportRequest): Promise<ImportReport> {
    const { workspaces } = request;
    if (workspaces.some(({ endpoints }) => endpoints?.length)) requireKeyring(this.keyring);
    const context: PlanContext = {
      settings: this.settings,
      profiles: await this.directory.latestProfiles(),
      drafter: this.drafter,
      workspaces: new Map(),
      drafts: new Map(),
    };
    const first = await this.plan(this.database.fork(), request, context);
    const locked = additionsOf(first);
    if (request.dry_run) return reportOf(request, first);
    if (locked.size === 0) {
      await Receipts.write(this.database.fork(), workspaces);
      return reportOf(request, first);
    }

    try {
      return await this.changes.commitMany([...locked.keys()], async (em, changeOf) => {
        // Again, now that nothing else can change these workspaces.
        const plan = await this.plan(em, request, context);
        if ([...additionsOf(plan).keys()].some((uid) => !locked.has(uid))) throw conflict();
        await this.write(em, actor, plan, changeOf);
        await Receipts.write(em, workspaces);
        return reportOf(request, plan);
      });
    } catch (error) {
      throw error instanceof UniqueConstraintViolationException ? conflict() : error;
    }
  }

  private async plan(
    em: EntityManager,
    request: ImportRequest,
    context: PlanContext,
  ): Promise<Plan> {
    const plan = await Plan.of(request.workspaces, await takeInventory(em, request), context);
    if (plan.faults.length > 0) throw Problem.invalid(plan.faults);
    return plan;
  }

  private async write(
    em: EntityManager,
    actor: Actor,
    plan: Plan,
    changeOf: (uid: WorkspaceUid) => Change,
  ): Promise<void> {
    const placed = [...plan.workspaces, ...plan.endpoints.map(({ draft }) => draft.columns)];
    await holdProfiles(
      em,
      placed.map(({ profile }) => profile),
    );
    await insertRows(em, Workspace, plan.workspaces);
    await insertRows(em, User, plan.users);
    await insertRows(em, ApiKey, plan.keys);
    const endpoints = plan.endpoints.map(({ draft, workspaceUid, id }) =>
      endpointFrom(draft, workspaceUid, id, changeOf(workspaceUid)),
    );
    await insertRows(em, Endpoint, endpoints);
    await reserveEndpointIds(
      em,
      endpoints.map(({ id }) => id),
    );
    for (const [uid, added] of additionsOf(plan)) {
      audit(em, uid, actor, 'workspace.imported', plan.idOf(uid), added);
    }
  }
}
