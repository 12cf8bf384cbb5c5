import { Changes, Directory } from '@hookjet/directory';
import { Keyring } from '@hookjet/secrets';
import { Settings } from '@hookjet/settings';
import { ApiKey, auditEndpoint, Database, Endpoint, User } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { type Caller, chosenProfile, requireKeyring } from '../../access';
import { Problem } from '../../http';
import { holdProfiles } from '../profiles/stored-profiles';
import { lockedWorkspace } from '../workspaces';
import { initialSettings } from './audited-settings';
import { idTaken, requireFreeUrl, requireRoom } from './capacity';
import { type Draft, Drafter, endpointFrom, type Ownership } from './draft';
import { EndpointChecks } from './endpoint-checks';
import { checkKeptId, nextEndpointId, reserveEndpointIds } from './endpoint-ids';
import type { CreateEndpoint } from './endpoint-input';
import type { VerificationKey } from './endpoint-view';
import type { SubscriptionOptions } from './event-type-rules';
import { assignedOwnership, defaultScopeFor, ownership } from './ownership';
import { mayUseEndpoints, requireMayCreate, requireOperatorFor } from './permissions';
import { verificationKeyOf } from './sealing';
import { requireUnsuspended, suspenderOf } from './suspension';

export interface Creation {
  readonly endpoint: Endpoint;
  readonly key: VerificationKey;
}

const OPERATOR_FIELDS = [
  'user_id',
  'key_id',
  'profile',
  'id',
  'secret',
  'previous_secret',
  'previous_secret_expires_at',
  'disabled_reason',
  'created_at',
  'skip_verification',
] as const;

@Injectable()
export class EndpointCreator {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly changes: Changes,
    private readonly keyring: Keyring,
    private readonly drafter: Drafter,
    private readonly checks: EndpointChecks,
  ) {}

  async create(
    caller: Caller,
    input: CreateEndpoint,
    options?: SubscriptionOptions,
  ): Promise<Creation> {
    mayUseEndpoints(caller);
    requireKeyring(this.keyring);
    requireOperatorFor(caller, input, OPERATOR_FIELDS);
    const owners = await this.ownershipFor(caller, input);
    if (input.id !== undefined) checkKeptId(input.id, caller.profile);

    const profile =
      typeof input.profile === 'string'
        ? chosenProfile(this.directory.profiles, input.profile)
        : caller.profile;
    const draft = await this.drafter.draft(input, profile, owners, options);
    if (!input.skip_verification && profile.verifyUrlTimeout !== null) {
      // Its own suspension begins only once it exists.
      const suspender = suspenderOf(this.directory, caller.workspace, { suspended: false });
      requireUnsuspended(suspender, "The URL's challenge");
      // A URL is not troubled for an endpoint that there is no place for.
      await this.requirePlace(this.database.fork(), caller, draft, input.id);
      await this.checks.challenge(draft.columns.url, draft.secrets.credentials, profile);
    }

    const { uid } = caller.workspace;
    const endpoint = await this.changes.commit(uid, async (em, change) => {
      await lockedWorkspace(em, uid);
      await holdProfiles(em, [input.profile]);
      await this.requirePlace(em, caller, draft, input.id);
      if (input.id !== undefined) await reserveEndpointIds(em, [input.id]);
      const id = input.id ?? (await nextEndpointId(em, uid, caller.profile));
      const created = em.create(Endpoint, endpointFrom(draft, uid, id, change));
      auditEndpoint(em, created, caller, 'endpoint.created', {}, initialSettings(draft));
      return created;
    });
    return { endpoint, key: verificationKeyOf(draft.secrets.signing) };
  }

  private async ownershipFor(caller: Caller, input: CreateEndpoint): Promise<Ownership> {
    const { profile } = caller;
    if (!caller.operator) {
      const scope = input.scope ?? defaultScopeFor(!caller.admin, profile);
      requireMayCreate(caller, scope);
      return ownership(profile, scope, caller.userId, caller.keyId);
    }
    const em = this.database.fork();
    const workspaceUid = caller.workspace.uid;
    const key = input.key_id ? await em.findOne(ApiKey, { workspaceUid, id: input.key_id }) : null;
    const userId = input.user_id ?? key?.userId;
    const user = userId ? await em.findOne(User, { workspaceUid, id: userId }) : null;
    return assignedOwnership(input, profile, { user, key });
  }

  private async requirePlace(
    em: EntityManager,
    { workspace, profile }: Caller,
    { columns }: Draft,
    id: string | undefined,
  ): Promise<void> {
    const workspaceUid = workspace.uid;
    const count = (where: Partial<Pick<Endpoint, 'id'>>): Promise<number> =>
      em.count(Endpoint, { workspaceUid, ...where });
    if (id !== undefined && (await count({ id }))) throw idTaken();
    await requireFreeUrl(em, workspaceUid, profile, columns);
    requireRoom(await count({}), profile, this.settings.maxEndpoints);
    if (columns.userId !== null && !(await em.count(User, { workspaceUid, id: columns.userId }))) {
      throw Problem.notFound('user');
    }
  }
}
