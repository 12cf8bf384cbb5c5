import { type Change, Changes } from '@hookjet/directory';
import type { ProfileBook } from '@hookjet/profiles';
import type { WorkspaceUid } from '@hookjet/records';
import { audit, Database, Endpoint, insertRows, User, Workspace } from '@hookjet/storage';
import { type EntityManager, UniqueConstraintViolationException } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { type Actor, chosenProfile } from '../access';
import { Problem } from '../http';
import { Departures, holdProfiles } from '../management';
import { type Account, type AccountPlan, differs, planAccount, type Step } from './account-plan';
import type { ApplyRequest } from './apply-fields';
import { refuseAt } from './faults';

const MOST_TRIES = 3;

/** Something else changed a workspace between the plan and the change. */
class Overtaken extends Error {}

/** Two calls that create the same workspaces in one order cannot deadlock. */
const byId = (one: Workspace, other: Workspace): number => (one.id < other.id ? -1 : 1);

async function requireNoEndpoints(em: EntityManager, { uid }: Workspace): Promise<void> {
  if (!(await em.count(Endpoint, { workspaceUid: uid }))) return;
  const message = 'would change what the existing endpoints receive, which needs force';
  throw new Problem(409, 'WORKSPACE_HAS_ENDPOINTS', `profile: ${message}`, {
    errors: [{ location: 'profile', message }],
  });
}

async function readAccounts(em: EntityManager, ids: string[]): Promise<Map<string, Account>> {
  const workspaces = await em.find(Workspace, { id: ids });
  const accounts = new Map<WorkspaceUid, Account>(
    workspaces.map((workspace) => [workspace.uid, { workspace, users: new Map() }]),
  );
  const users = await em.find(
    User,
    { workspaceUid: [...accounts.keys()] },
    { orderBy: { id: 'asc' } },
  );
  for (const user of users) accounts.get(user.workspaceUid)?.users.set(user.id, user);
  return new Map([...accounts.values()].map((account) => [account.workspace.id, account]));
}

const changesProfile = ({ before, after }: AccountPlan): boolean =>
  before?.profile !== after.profile;

const newRows = <Row>(steps: readonly Step<Row>[]): Row[] =>
  steps.filter(({ before }) => !before).map(({ after }) => after);

/** Makes workspaces and their users as a request has them, in one transaction. */
@Injectable()
export class Accounts {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
    private readonly departures: Departures,
  ) {}

  /** Of those that differ. A new workspace keeps the uid that it has in `earlier`. */
  async plan(
    { workspaces = [], prune = false, force }: ApplyRequest,
    profiles: ProfileBook,
    em: EntityManager = this.database.fork(),
    earlier: readonly AccountPlan[] = [],
  ): Promise<AccountPlan[]> {
    const stored = await readAccounts(
      em,
      workspaces.map(({ id }) => id),
    );
    const uids = new Map(newRows(earlier).map(({ id, uid }) => [id, uid]));
    const plans: AccountPlan[] = [];
    for (const [index, input] of workspaces.entries()) {
      try {
        const plan = planAccount(input, stored.get(input.id), prune, uids.get(input.id));
        if (changesProfile(plan)) chosenProfile(profiles, plan.after.profile);
        if (plan.before && changesProfile(plan) && !force)
          await requireNoEndpoints(em, plan.before);
        if (differs(plan) || plan.users.length > 0) plans.push(plan);
      } catch (error) {
        refuseAt(`workspaces[${index}]`, error);
      }
    }
    return plans;
  }

  /** Only the workspaces that differ are locked, so a request that changes nothing holds nobody up. */
  async carryOut(
    actor: Actor,
    request: ApplyRequest,
    profiles: ProfileBook,
    first: AccountPlan[],
    tries = 1,
  ): Promise<AccountPlan[]> {
    const locked = new Set(first.map(({ after }) => after.uid));
    if (locked.size === 0) return first;
    try {
      return await this.changes.commitMany([...locked], async (em, changeOf) => {
        const plans = await this.plan(request, profiles, em, first);
        if (plans.some(({ after }) => !locked.has(after.uid))) throw new Overtaken();
        await holdProfiles(
          em,
          plans.filter(changesProfile).map(({ after }) => after.profile),
        );
        await insertRows(em, Workspace, newRows(plans).sort(byId));
        await insertRows(em, User, newRows(plans.flatMap(({ users }) => users)));
        for (const plan of plans) await this.record(em, changeOf(plan.after.uid), actor, plan);
        return plans;
      });
    } catch (error) {
      if (!(error instanceof Overtaken || error instanceof UniqueConstraintViolationException))
        throw error;
      if (tries === MOST_TRIES)
        throw new Problem(
          409,
          'APPLY_CONFLICT',
          'Something else keeps changing these workspaces; repeat the call',
        );
      return this.carryOut(actor, request, profiles, await this.plan(request, profiles), tries + 1);
    }
  }

  /** Changes the rows that exist, and writes the audit log. */
  private async record(
    em: EntityManager,
    change: Change,
    actor: Actor,
    plan: AccountPlan,
  ): Promise<void> {
    const settle = (kind: string, { before, after, changes }: Step<Workspace | User>): void => {
      const details = { fields: changes.map(({ field }) => field) };
      audit(
        em,
        plan.after.uid,
        actor,
        `${kind}.${before ? 'updated' : 'created'}`,
        after.id,
        details,
        changes,
      );
      if (before) Object.assign(before, after);
    };
    if (differs(plan)) settle('workspace', plan);
    for (const step of plan.users) {
      if (step.before?.active && !step.after.active)
        await this.departures.record(em, change, actor, step.before, 'deactivated');
      settle('user', step);
    }
  }
}
