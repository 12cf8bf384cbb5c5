import { type Departure, NO_ENDPOINT, type Notice, Outbox } from '@hookjet/delivery-log';
import type { Change } from '@hookjet/directory';
import { auditEndpoint, Endpoint, type User } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import type { Actor } from '../../access';

/** A workspace endpoint outlives its creator, whose server it may be, so people are told of it. */
@Injectable()
export class Departures {
  constructor(private readonly outbox: Outbox) {}

  /** Call it inside the change, with the user as they were before it. */
  async record(
    em: EntityManager,
    { revision }: Change,
    actor: Actor,
    user: User,
    departure: Departure,
  ): Promise<void> {
    const { workspaceUid: workspace, id: userId } = user;
    const endpoints = await em.find(Endpoint, {
      workspaceUid: workspace,
      scope: 'workspace',
      userId,
      creatorDeleted: false,
    });
    for (const endpoint of endpoints) endpoint.creatorDeleted = departure === 'deleted';
    // One who was deactivated first has been told of already.
    if (!user.active || endpoints.length === 0) return;

    const data = { user_id: userId, reason: departure };
    for (const endpoint of endpoints)
      auditEndpoint(em, endpoint, actor, 'endpoint.creator_left', data);

    const at = Date.now();
    const uids = endpoints.map(({ uid }) => uid);
    const mail: Notice<'mail'> = {
      key: `mail creator_left ${workspace} ${revision}`,
      kind: 'mail',
      workspace,
      endpoint: NO_ENDPOINT,
      at,
      detail: { user: user.name || user.email || userId, departure, revision, endpoints: uids },
    };
    const events = uids.map((endpoint): Notice<'event'> => ({
      key: `endpoint.creator_left ${endpoint} ${revision}`,
      kind: 'event',
      workspace,
      endpoint,
      at,
      detail: { type: 'endpoint.creator_left', data },
    }));
    await this.outbox.addToChange(em, [mail, ...events]);
  }
}
