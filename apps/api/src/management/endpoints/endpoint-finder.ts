import { Database, type DisabledReason, Endpoint, User } from '@hookjet/storage';
import type { EntityManager, FilterQuery } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access';
import {
  badCursor,
  decodeCursor,
  given,
  havingMetadata,
  type Page,
  Problem,
  toPage,
} from '../../http';
import type { EndpointQuery } from './endpoint-input';
import { canSee, mayUseEndpoints, requireMayChange } from './permissions';

export type EndpointFilter = EndpointQuery & { disabled_reasons?: DisabledReason[] };
type Condition = FilterQuery<Endpoint>;

const NO_LIMIT = 2 ** 31;
const LATEST_TIME = Date.UTC(10_000, 0);

function between(field: 'createdAt' | 'updatedAt', since?: Date, until?: Date): Condition {
  return since || until ? { [field]: given({ $gte: since, $lte: until }) } : {};
}

function after(cursor: string | undefined): Condition {
  const [time, uid] = decodeCursor(cursor, ['number', 'number']) ?? [];
  if (time === undefined) return {};
  if (time < Date.UTC(1000, 0) || time >= LATEST_TIME) throw badCursor();
  const createdAt = new Date(time);
  return {
    $or: [{ createdAt: { $gt: createdAt } }, { createdAt, uid: { $gt: uid } }],
  } as Condition;
}

/** Finds endpoints as one caller may see them. */
@Injectable()
export class EndpointFinder {
  constructor(private readonly database: Database) {}

  async visible(
    caller: Caller,
    id: string,
    em: EntityManager = this.database.fork(),
  ): Promise<Endpoint> {
    mayUseEndpoints(caller);
    const endpoint = await em.findOne(Endpoint, { workspaceUid: caller.workspace.uid, id });
    if (!endpoint || !canSee(caller, endpoint)) throw Problem.notFound('endpoint');
    return endpoint;
  }

  async changeable(caller: Caller, id: string, em?: EntityManager): Promise<Endpoint> {
    const endpoint = await this.visible(caller, id, em);
    requireMayChange(caller, endpoint);
    return endpoint;
  }

  /** For contracts whose list has no pages. The workspace's limit on endpoints bounds it. */
  async all(caller: Caller): Promise<Endpoint[]> {
    return (await this.list(caller, { limit: NO_LIMIT })).data;
  }

  /** Oldest first. */
  async list(caller: Caller, filter: EndpointFilter): Promise<Page<Endpoint>> {
    mayUseEndpoints(caller);
    const { status, scope, user_id: userId, disabled_reasons: reasons, limit } = filter;
    const conditions: Condition[] = [
      { workspaceUid: caller.workspace.uid },
      caller.admin ? {} : { scope: 'user', userId: caller.userId },
      given({ status, scope, disabledReason: reasons && { $in: reasons } }),
      userId === undefined ? {} : await this.ofUser(caller, userId),
      between('createdAt', filter.created_since, filter.created_until),
      between('updatedAt', filter.updated_since, filter.updated_until),
      havingMetadata(filter.metadata),
      after(filter.cursor),
    ];
    const endpoints = await this.database.fork().find(
      Endpoint,
      { $and: conditions },
      {
        orderBy: { createdAt: 'asc', uid: 'asc' },
        limit: limit + 1,
      },
    );
    return toPage(endpoints, limit, ({ createdAt, uid }) => [createdAt.getTime(), uid]);
  }

  /** A workspace endpoint is no longer its creator's once they have left. */
  private async ofUser({ workspace }: Caller, userId: string): Promise<Condition> {
    const where = { workspaceUid: workspace.uid, id: userId, active: true };
    const isHere = await this.database.fork().count(User, where);
    return isHere ? { userId, creatorDeleted: false } : { userId, scope: 'user' };
  }
}
