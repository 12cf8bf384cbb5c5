import type { Profile, ProfileBook } from '@hookjet/profiles';
import type { WorkspaceUid } from '@hookjet/records';
import type { Settings } from '@hookjet/settings';
import type { ApiKey, User, Workspace } from '@hookjet/storage';
import { chosenProfile } from '../access';
import {
  assignedOwnership,
  checkKeptId,
  type CreateEndpoint,
  type Draft,
  type Drafter,
  requireRoom,
  urlTaken,
} from '../endpoints';
import { type FieldFault, Problem } from '../http';
import { type CreateKey, newKey } from '../keys';
import { newUser, newWorkspace } from '../workspaces';
import type { ImportedWorkspace } from './import-fields';
import { Holdings, type Inventory } from './inventory';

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
    plan.each('workspaces', inputs, (input, path) => plan.addWorkspace(input, path));
    for (let start = 0; start < plan.candidates.length; start += DRAFTS_AT_ONCE) {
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
    this.each(`${path}.users`, input.users, (user) => {
      if (holdings.users.has(user.id)) return;
      holdings.users.add(user.id);
      this.users.push(newUser(workspace.uid, user.id, user));
    });
    this.each(`${path}.keys`, input.keys, (key) => this.addKey(key, holdings));
    this.each(`${path}.endpoints`, input.endpoints, (endpoint, at) => {
      const known = holdings.endpoints.get(endpoint.id ?? '');
      if (known && !known.imported)
        throw Problem.field('id', 'belongs to an endpoint that was created here');
      if (!known) this.candidates.push({ path: at, input: endpoint, holdings, profile });
    });
  }

  private addKey(input: CreateKey, holdings: Holdings): void {
    const key = newKey(holdings.workspace.uid, input, this.context.settings.operatorKey);
    const holder = this.inventory.tokens.get(key.tokenHash);
    if (holder) {
      const same = holder.workspaceUid === key.workspaceUid && holder.userId === key.userId;
      if (same && holder.id === (input.id ?? holder.id)) return;
      throw Problem.field('token', 'belongs to another key');
    }
    if (holdings.keys.has(key.id)) throw Problem.field('id', 'belongs to a key with another token');
    if (!holdings.users.has(key.userId))
      throw Problem.field('user_id', 'is not a user of this workspace');
    holdings.keys.set(key.id, key);
    this.inventory.tokens.set(key.tokenHash, key);
    this.keys.push(key);
  }

  private async draft({ input, holdings, profile }: Candidate): Promise<Draft> {
    if (input.secret === undefined) throw Problem.field('secret', 'is required');
    const own = chosenProfile(this.context.profiles, input.profile ?? profile.name);
    const ownership = assignedOwnership(input, input.scope ?? profile.endpoints.defaultScope, {
      userExists: holdings.users.has(input.user_id ?? ''),
      key: holdings.keys.get(input.key_id ?? ''),
    });
    const draft =
      this.context.drafts.get(input) ?? (await this.context.drafter.draft(input, own, ownership));
    this.context.drafts.set(input, draft);
    return draft;
  }

  private addEndpoint({ input: { id }, holdings, profile }: Candidate, draft: Draft): void {
    if (id === undefined) throw Problem.field('id', 'is required');
    checkKeptId(id, profile);
    if (profile.endpoints.uniqueUrl && holdings.urls.has(draft.columns.url)) throw urlTaken();
    requireRoom(holdings.endpoints.size, profile, this.context.settings.maxEndpoints);
    holdings.endpoints.set(id, draft.columns);
    holdings.urls.add(draft.columns.url);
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
      for (const { location, message } of error.errors) {
        this.faults.push({
          location: error.code === 'ENDPOINT_LIMIT_REACHED' ? path : `${path}.${location}`,
          message,
        });
      }
    }
  }
}
