import { type BlockFacts, blockOf, Directory } from '@hookjet/directory';
import { checkFilter } from '@hookjet/policy';
import { ApiKey, Database, type Endpoint, User, type Workspace } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { Turn } from '../../http';
import { DeliveryQueries } from '@hookjet/delivery-log';
import { maskedCredentials, maskedUrl } from './credentials';
import type { EndpointView } from './endpoint-view';
import { suspenderOf } from './suspension';

type Standing = Pick<
  EndpointView,
  | 'profile'
  | 'filter_problem'
  | 'suspended_by'
  | 'blocked_by'
  | 'creator_left'
  | 'latest_delivery'
  | 'held_up_by'
>;

function departureOf(endpoint: Endpoint, { owner }: BlockFacts): Standing['creator_left'] {
  if (endpoint.scope === 'user' || endpoint.userId === null || owner?.active) return null;
  return owner ? 'deactivated' : 'deleted';
}

function viewOf(endpoint: Endpoint, standing: Standing): EndpointView {
  const overlapEnd = endpoint.previousSecretExpiresAt;
  return {
    id: endpoint.id,
    name: endpoint.name,
    description: endpoint.description,
    url: maskedUrl(endpoint),
    scope: endpoint.scope,
    user_id: standing.creator_left ? null : endpoint.userId,
    key_id: endpoint.keyId,
    event_types: endpoint.eventTypes,
    filter: endpoint.filter,
    ordered: endpoint.ordered,
    rate_limit: endpoint.rateLimit,
    signature: endpoint.signature,
    public_key: endpoint.publicKey,
    ...maskedCredentials(endpoint.credentialOutline),
    status: endpoint.status,
    disabled_reason: endpoint.disabledReason,
    suspended: endpoint.suspended,
    metadata: endpoint.metadata,
    ...standing,
    previous_secret_expires_at: overlapEnd && overlapEnd > new Date() ? overlapEnd : null,
    created_at: endpoint.createdAt,
    updated_at: endpoint.updatedAt,
  };
}

/** Adds to endpoints what is known of them elsewhere: their keys, owners and log. */
@Injectable()
export class EndpointPresenter {
  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly log: DeliveryQueries,
  ) {}

  async one(workspace: Workspace, endpoint: Endpoint): Promise<EndpointView> {
    return viewOf(endpoint, (await this.standings(workspace, [endpoint]))(endpoint));
  }

  async many(workspace: Workspace, endpoints: Endpoint[]): Promise<EndpointView[]> {
    const standingOf = await this.standings(workspace, endpoints);
    const turn = new Turn();
    const views: EndpointView[] = [];
    for (const endpoint of endpoints) {
      if (turn.isOver) await turn.next();
      views.push(viewOf(endpoint, standingOf(endpoint)));
    }
    return views;
  }

  private async standings(
    workspace: Workspace,
    endpoints: Endpoint[],
  ): Promise<(endpoint: Endpoint) => Standing> {
    const uids = endpoints.map(({ uid }) => uid);
    const ordered = endpoints.filter((each) => each.ordered).map(({ uid }) => uid);
    const [latest, retrying, paused, factsOf] = await Promise.all([
      this.log.latestDeliveries(workspace.uid, uids),
      this.log.latestDeliveries(workspace.uid, ordered, 'failed'),
      this.log.pausedEndpoints(workspace.uid, uids),
      this.blockFacts(workspace, endpoints),
    ]);
    return (endpoint) => {
      const facts = factsOf(endpoint);
      const { filter, eventTypes } = endpoint;
      const block = blockOf(facts) ?? (paused.has(endpoint.uid) ? 'paused' : null);
      return {
        profile: facts.profile.name,
        filter_problem:
          (filter && checkFilter(filter, { profile: facts.profile, eventTypes })) ?? null,
        suspended_by: suspenderOf(this.directory, workspace, endpoint),
        blocked_by: endpoint.status === 'active' ? block : null,
        creator_left: departureOf(endpoint, facts),
        latest_delivery: latest.get(endpoint.uid) ?? null,
        held_up_by: retrying.get(endpoint.uid) ?? null,
      };
    };
  }

  private async blockFacts(
    workspace: Workspace,
    endpoints: Endpoint[],
  ): Promise<(endpoint: Endpoint) => BlockFacts> {
    const em = this.database.fork();
    const workspaceUid = workspace.uid;
    const keyIds = endpoints.flatMap(({ keyId }) => keyId ?? []);
    const keys = keyIds.length ? await em.find(ApiKey, { workspaceUid, id: keyIds }) : [];
    const userIds = [...endpoints, ...keys].flatMap(({ userId }) => userId ?? []);
    const users = userIds.length ? await em.find(User, { workspaceUid, id: userIds }) : [];

    const keysById = new Map<unknown, ApiKey>(keys.map((key) => [key.id, key]));
    const usersById = new Map<unknown, User>(users.map((user) => [user.id, user]));
    return (endpoint) => {
      const key = keysById.get(endpoint.keyId) ?? null;
      return {
        endpoint,
        workspace,
        key,
        owner: endpoint.creatorDeleted ? null : (usersById.get(endpoint.userId) ?? null),
        keyOwner: usersById.get(key?.userId) ?? null,
        profile: this.directory.profileInUse(endpoint.profile ?? workspace.profile),
      };
    };
  }
}
