import type { Profile, ProfileBook } from '@hookjet/profiles';
import type { WorkspaceUid } from '@hookjet/records';
import type { Settings } from '@hookjet/settings';
import type { ApiKey, User, Workspace } from '@hookjet/storage';
import { chosenProfile } from '../../access';
import {
  assignedOwnership,
  checkKeptId,
  destinationOf,
  type CreateEndpoint,
  type Draft,
  type Drafter,
  requireRoom,
  urlTaken,
} from '../endpoints';
import { type FieldFault, Problem, Turn } from '../../http';
import { type CreateKey, newKey, requireScopesUsed } from '../keys';
import { newUser, newWorkspace } from '../workspaces';
import type { ImportedUser, ImportedWorkspace } from './import-fields';
import { Holdings, type Inventory } from './inventory';
import type { Kind } from './receipts';

/** Drafting looks up host names, so this many run at once. */
const DRAFTS_AT_ONCE = 200;

export interface PlanContext {
  readonly settings: Settings;
  readonly profiles: ProfileBook;
  readonly drafter: Drafter;
  /** What an earlier plan of the same request made, so that planning again is quick and agrees. */
  readonly workspaces: Map<string, Workspace>;
  readonly drafts: Map<CreateEndpoint, Draft>;
}

interface Candidate {
  readonly path: string;
  readonly input: CreateEndpoint;
  readonly holdings: Holdings;
  readonly profile: Profile;
}

/** What an import would add, and what is wrong with it. It writes nothing. */
export class Plan {
  readonly faults: FieldFault[] = [];
  readonly workspaces: Workspace[] = [];
  readonly users: User[] = [];
  readonly keys: ApiKey[] = [];
  readonly endpoints: { workspaceUid: WorkspaceUid; id: string; draft: Draft }[] = [];
  /** How many things it leaves out, because they were deleted since an earlier import. */
  readonly deleted = { workspaces: 0, users: 0, keys: 0, endpoints: 0 };
  private readonly candidates: Candidate[] = [];
  private readonly ids = new Map<WorkspaceUid, string>();

  private constructor(
    private readonly context: PlanContext,
    private readonly inventory: Inventory,
  ) {}

  static async of(
    inputs: ImportedWorkspace[],
    inventory: Inventory,
    context: PlanContext,
  ): Promise<Plan> {
    const plan = new Plan(context, inventory);
    const turn = new Turn();
    plan.each('workspaces', inputs, (input, path) => plan.addWorkspace(input, path));
    for (let start = 0; start < plan.candidates.length; start += DRAFTS_AT_ONCE) {
      if (turn.isOver) await turn.next();
      const batch = plan.candidates.slice(start, start + DRAFTS_AT_ONCE);
      const drafts = await Promise.allSettled(batch.map((candidate) => plan.draft(candidate)));
      batch.forEach((candidate, index) =>
        plan.at(candidate.path, () => {
          const drafted = drafts[index];
          if (drafted?.status !== 'fulfilled') throw drafted?.reason;
          plan.addEndpoint(candidate, drafted.value);
        }),
      );
    }
    return plan;
  }

  idOf(uid: WorkspaceUid): string {
    return this.ids.get(uid) ?? '';
  }

  private addWorkspace(input: ImportedWorkspace, path: string): void {
    const existing = this.inventory.holdings.get(input.id);
    if (!existing && this.inventory.receipts.has(input.id, 'workspace', input.id))
      return this.leaveOut(input);
    const workspace =
      existing?.workspace ?? this.context.workspaces.get(input.id) ?? newWorkspace(input.id, input);
    const profile = chosenProfile(this.context.profiles, input.profile ?? workspace.profile);
    if (profile.name !== workspace.profile) {
      throw Problem.field('profile', `differs from the existing workspace's, ${workspace.profile}`);
    }
    if (!existing) {
      this.workspaces.push(workspace);
      this.context.workspaces.set(input.id, workspace);
    }

    this.ids.set(workspace.uid, workspace.id);
    const holdings = existing ?? new Holdings(workspace);
    const ownProfiles = [
      ...holdings.profiles,
      ...(input.endpoints ?? []).flatMap((each) => each.profile ?? []),
    ];
    const profiles = [
      profile,
      ...ownProfiles.flatMap((name) => this.context.profiles.get(name) ?? []),
    ];
    this.each(`${path}.users`, input.users, (user) => this.addUser(user, holdings));
    this.each(`${path}.keys`, input.keys, (key) => this.addKey(key, holdings, profiles));
    this.each(`${path}.endpoints`, input.endpoints, (endpoint, at) => {
      const known = holdings.endpoints.get(endpoint.id ?? '');
      if (known && !known.imported)
        throw Problem.field('id', 'belongs to an endpoint that was created here');
      if (known) return;
      if (this.cameBefore(holdings, 'endpoint', endpoint.id)) this.deleted.endpoints += 1;
      else this.candidates.push({ path: at, input: endpoint, holdings, profile });
    });
  }

  private leaveOut({ users = [], keys = [], endpoints = [] }: ImportedWorkspace): void {
    this.deleted.workspaces += 1;
    this.deleted.users += users.length;
    this.deleted.keys += keys.length;
    this.deleted.endpoints += endpoints.length;
  }

  private cameBefore({ workspace }: Holdings, kind: Kind, name: string | undefined): boolean {
    return this.inventory.receipts.has(workspace.id, kind, name);
  }

  private addUser(input: ImportedUser, holdings: Holdings): void {
    if (holdings.users.has(input.id)) return;
    if (this.cameBefore(holdings, 'user', input.id)) {
      this.deleted.users += 1;
      return;
    }
    const user = newUser(holdings.workspace.uid, input.id, input);
    holdings.users.set(user.id, user);
    this.users.push(user);
  }

  private addKey(input: CreateKey, holdings: Holdings, profiles: Profile[]): void {
    const key = newKey(holdings.workspace.uid, input, this.context.settings.operatorKey);
    const holder = this.inventory.tokens.get(key.tokenHash);
    if (holder) {
      const same = holder.workspaceUid === key.workspaceUid && holder.userId === key.userId;
      if (same && holder.id === (input.id ?? holder.id)) return;
      throw Problem.field('token', 'belongs to another key');
    }
    if (this.wasDeleted(key, holdings)) {
      this.deleted.keys += 1;
      return;
    }
    if (holdings.keys.has(key.id)) throw Problem.field('id', 'belongs to a key with another token');
    if (!this.inventory.restoring && this.isFollowed(key.id, holdings))
      throw Problem.field('id', 'belongs to a deleted key that an endpoint still follows');
    if (!holdings.users.has(key.userId))
      throw Problem.field('user_id', 'is not a user of this workspace');
    requireScopesUsed(key.scopes, null, profiles);
    holdings.keys.set(key.id, key);
    this.inventory.tokens.set(key.tokenHash, key);
    this.keys.push(key);
  }

  /** For a key whose token nobody holds. It may also have gone with its user. */
  private wasDeleted({ id, tokenHash, userId }: ApiKey, holdings: Holdings): boolean {
    return (
      this.cameBefore(holdings, 'token', tokenHash) ||
      (!holdings.keys.has(id) && this.cameBefore(holdings, 'key', id)) ||
      (!holdings.users.has(userId) && this.cameBefore(holdings, 'user', userId))
    );
  }

  /** An endpoint that stopped when its key was deleted must not start again with a namesake. */
  private isFollowed(keyId: string, { profilesByKey }: Holdings): boolean {
    const names = [...(profilesByKey.get(keyId) ?? [])];
    return names.some((name) => this.context.profiles.get(name)?.endpoints.followKey);
  }

  private async draft({ input, holdings, profile }: Candidate): Promise<Draft> {
    if (input.secret === undefined) throw Problem.field('secret', 'is required');
    const own = chosenProfile(this.context.profiles, input.profile ?? profile.name);
    const key = holdings.keys.get(input.key_id ?? '');
    const user = holdings.users.get(input.user_id ?? key?.userId ?? '');
    const ownership = assignedOwnership(input, profile, { user, key });
    const draft =
      this.context.drafts.get(input) ?? (await this.context.drafter.draft(input, own, ownership));
    this.context.drafts.set(input, draft);
    return draft;
  }

  private addEndpoint({ input: { id }, holdings, profile }: Candidate, draft: Draft): void {
    if (id === undefined) throw Problem.field('id', 'is required');
    checkKeptId(id, profile);
    const destination = destinationOf(draft.columns.url);
    if (profile.endpoints.uniqueUrl && holdings.destinations.has(destination)) throw urlTaken();
    requireRoom(holdings.endpoints.size, profile, this.context.settings.maxEndpoints);
    holdings.endpoints.set(id, draft.columns);
    holdings.destinations.add(destination);
    this.endpoints.push({ workspaceUid: holdings.workspace.uid, id, draft });
  }

  private each<Item extends { id?: string }>(
    path: string,
    items: Item[] | undefined,
    add: (item: Item, path: string) => void,
  ): void {
    const seen = new Set<string>();
    items?.forEach((item, index) =>
      this.at(`${path}[${index}]`, () => {
        if (item.id !== undefined && seen.has(item.id)) throw Problem.field('id', 'is given twice');
        if (item.id !== undefined) seen.add(item.id);
        add(item, `${path}[${index}]`);
      }),
    );
  }

  /** Notes a refusal under `path` and goes on, so that one run names every fault. */
  private at(path: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof Problem) || !error.errors) throw error;
      for (const { location, ...fault } of error.errors) {
        this.faults.push({
          location: error.code === 'ENDPOINT_LIMIT_REACHED' ? path : `${path}.${location}`,
          ...fault,
        });
      }
    }
  }
}
