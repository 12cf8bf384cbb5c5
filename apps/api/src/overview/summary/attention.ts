import { EndpointHealth, type ListedEndpoint, TROUBLES } from '@hookjet/delivery-log';
import type { EndpointUid, WorkspaceUid } from '@hookjet/records';
import { Database, Endpoint } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { endpointSummary } from '../endpoints/endpoint-summary';
import { healthView } from '../endpoints/health-view';
import { ownerView, workspacesByUid } from '../owners';
import type { AttentionView, Reason } from './overview-views';

/** Of each kind of trouble, so that the page is as quick in a bad hour as in a good one. */
const MOST_READ = 100;
const MOST_SHOWN = 10;
/** An endpoint that nobody turns on again stops being news. */
const DISABLED_IS_NEWS_MS = 7 * 24 * 3_600_000;

const SUSPENDED = `select uid::float8 from workspaces where suspended order by id limit ${MOST_READ}`;

const REFUSED = `
  select uid::float8 from (
    select workspace, max(id) as latest from (
      select id, workspace, refused_at from refusals order by id desc limit ${MOST_READ}) as newest
    where refused_at >= $1 group by 1) as refused,
    lateral (select uid from workspaces where id = refused.workspace offset 0) as owner
  order by latest desc`;

/** The first of each list, then the second of each, and so on, without repeats. */
function inTurns<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const rounds = Array.from({ length: MOST_READ }, (_, at) => lists.flatMap((it) => it[at] ?? []));
  return [...new Set(rounds.flat())];
}

/** The endpoints and workspaces that someone should look at. */
@Injectable()
export class Attention {
  constructor(
    private readonly database: Database,
    private readonly health: EndpointHealth,
  ) {}

  /** Refusals count from `since`. */
  async read(since: Date): Promise<AttentionView> {
    const givenUpSince = new Date(Date.now() - DISABLED_IS_NEWS_MS);
    const [failing, paused, backlogged, disabled, suspended, refusals] = await Promise.all([
      this.health.list({ trouble: 'failing' }, MOST_READ),
      this.health.list({ trouble: 'paused' }, MOST_READ),
      this.health.list({ trouble: 'backlogged' }, MOST_READ),
      this.health.list({ trouble: 'disabled', givenUpSince }, MOST_READ),
      this.workspaces(SUSPENDED),
      this.workspaces(REFUSED, [since]),
    ]);
    const troubled = { failing, paused, backlogged, disabled };
    const ownersOf = (list: ListedEndpoint[]): WorkspaceUid[] => list.map((it) => it.workspace);
    const byReason: [Reason, WorkspaceUid[]][] = [
      ...TROUBLES.map((it): [Reason, WorkspaceUid[]] => [it, ownersOf(troubled[it])]),
      ['suspended', suspended],
      ['refusals', refusals],
    ];
    const [endpoints, workspaces] = await Promise.all([
      this.endpointViews(inTurns(TROUBLES.map((it) => troubled[it].map(({ uid }) => uid)))),
      this.workspaceViews(byReason),
    ]);
    const counts = {
      failing: failing.length,
      paused: paused.length,
      backlogged: backlogged.length,
      disabled: disabled.length,
    };
    return { counts, counted_up_to: MOST_READ, endpoints, workspaces };
  }

  private async workspaces(query: string, values?: unknown[]): Promise<WorkspaceUid[]> {
    const { rows } = await this.database.pool.query<{ uid: WorkspaceUid }>(query, values);
    return rows.map(({ uid }) => uid);
  }

  private async endpointViews(all: EndpointUid[]): Promise<AttentionView['endpoints']> {
    const uids = all.slice(0, MOST_SHOWN);
    const [endpoints, healths] = await Promise.all([
      this.database.fork().find(Endpoint, { uid: uids }),
      this.health.of(uids),
    ]);
    const owners = await workspacesByUid(
      this.database,
      endpoints.map(({ workspaceUid }) => workspaceUid),
    );
    return endpoints
      .sort((a, b) => uids.indexOf(a.uid) - uids.indexOf(b.uid))
      .flatMap((endpoint) => {
        const [owner, health] = [owners.get(endpoint.workspaceUid), healths.get(endpoint.uid)];
        if (!owner || !health?.troubles.length) return [];
        return [{ ...endpointSummary(endpoint, owner), ...healthView(health) }];
      });
  }

  private async workspaceViews(
    byReason: [Reason, WorkspaceUid[]][],
  ): Promise<AttentionView['workspaces']> {
    const reasonsOf = (uid: WorkspaceUid): Reason[] =>
      byReason.filter(([, uids]) => uids.includes(uid)).map(([reason]) => reason);
    const worst = inTurns(byReason.map(([, uids]) => uids))
      .map((uid) => ({ uid, reasons: reasonsOf(uid) }))
      .sort((a, b) => b.reasons.length - a.reasons.length)
      .slice(0, MOST_SHOWN);
    const owners = await workspacesByUid(
      this.database,
      worst.map(({ uid }) => uid),
    );
    return worst.flatMap(({ uid, reasons }) => {
      const owner = owners.get(uid);
      return owner ? [{ ...ownerView(owner), reasons }] : [];
    });
  }
}
