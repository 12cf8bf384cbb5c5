import type { AuditEntry } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';

export const PARTY_TYPES = [
  ...(['user', 'key', 'endpoint', 'workspace', 'job'] as const),
  ...(['operator_key', 'producer_key', 'profile', 'source', 'installation'] as const),
] as const;
export type PartyType = (typeof PARTY_TYPES)[number];

/** Someone or something that an entry mentions. */
export interface Party {
  readonly type: PartyType;
  readonly id: string;
  readonly name: string | null;
  readonly deleted: boolean;
}

const PARTS = ['by', 'on_behalf_of', 'key', 'target', 'user'] as const;
type Part = (typeof PARTS)[number];
export type Parties = Record<Exclude<Part, 'target'>, Party | null> & {
  target: Party;
  workspace: string | null;
};
type Found = Pick<Party, 'name' | 'deleted'> & Pick<Parties, 'workspace'>;

/**
 * The first deletion since the entry has the last name of what it meant, even if the id has been
 * used again. With none, it still exists. The list of actions lets the partial index be used.
 */
const NAMES = `
  select own.id as workspace,
    case when m.type in ('profile', 'source') then m.id
      when deletion.id is not null then deletion.name
      else coalesce(nullif(u.name, ''), u.email, k.name, e.name, w.name, p.name) end as name,
    deletion.id is not null or (m.type in ('user', 'key', 'endpoint', 'workspace')
      and coalesce(u.id, k.id, e.id, w.id) is null) as deleted
  from rows from (json_to_recordset(?::json) as (workspace bigint, entry bigint, type text, id text))
    with ordinality as m (workspace, entry, type, id, place)
  left join lateral (
    (select d.id, d.details->>'name' as name from audit_entries d
    where (d.workspace_uid, d.target_id, d.action) = (m.workspace, m.id, m.type || '.deleted')
      and d.action in ('user.deleted', 'key.deleted', 'endpoint.deleted') and d.id >= m.entry
    order by d.id limit 1)
    union all
    (select d.id, d.details->>'name' from audit_entries d
    where m.type in ('operator_key', 'producer_key', 'profile', 'source') and d.workspace_uid is null
      and (d.target_id, d.action) = (m.id, m.type || '.deleted') and d.id >= m.entry
    order by d.id limit 1)) deletion on true
  left join users u on m.type = 'user' and (u.workspace_uid, u.id) = (m.workspace, m.id)
  left join api_keys k on m.type = 'key' and (k.workspace_uid, k.id) = (m.workspace, m.id)
  left join endpoints e on m.type = 'endpoint' and (e.workspace_uid, e.id) = (m.workspace, m.id)
  left join workspaces own on own.uid = m.workspace
  left join workspaces w on m.type = 'workspace' and w.uid = m.workspace
  left join (
    select 'operator_key' as type, id, name from operator_keys
    union all select 'producer_key', id, name from producer_keys) p on (p.type, p.id) = (m.type, m.id)
  order by m.place`;

/** An entry's actor is the user whose rights were used. Whoever acted for them is the one who did it. */
function mentionsIn(entry: AuditEntry): Record<Part, [PartyType, unknown]> {
  const { action, actorType, actorUserId, details } = entry;
  const isOnBehalf = actorType === 'operator' || details.acting_admin !== undefined;
  return {
    by: ['user', isOnBehalf ? details.acting_admin : actorUserId],
    on_behalf_of: ['user', isOnBehalf ? actorUserId : null],
    key: [actorType === 'operator' ? 'operator_key' : 'key', entry.actorKeyId],
    target: [PARTY_TYPES.find((type) => action.startsWith(`${type}.`)) ?? 'job', entry.targetId],
    user: ['user', details.user_id],
  };
}

/** Names are looked up, not copied into each entry, so that a person's name is kept in one place. */
export async function findParties(
  em: EntityManager,
  entries: readonly AuditEntry[],
): Promise<(entry: AuditEntry) => Parties> {
  const mentions = entries.flatMap((entry) =>
    Object.entries(mentionsIn(entry)).flatMap(([part, [type, id]]) =>
      typeof id === 'string'
        ? { workspace: entry.workspaceUid, entry: entry.id, part, type, id }
        : [],
    ),
  );
  const rows = await em.execute<Found[]>(NAMES, [JSON.stringify(mentions)]);
  const parties = new Map<string, Party>();
  const workspaces = new Map<number, string | null>();
  for (const [place, { entry, part, type, id }] of mentions.entries()) {
    const { workspace, name, deleted } = rows[place] as Found;
    parties.set(`${entry} ${part}`, { type, id, name, deleted });
    workspaces.set(entry, workspace);
  }
  return ({ id }) => {
    const parts = PARTS.map((part) => [part, parties.get(`${id} ${part}`) ?? null]);
    return { workspace: workspaces.get(id), ...Object.fromEntries(parts) } as Parties;
  };
}
