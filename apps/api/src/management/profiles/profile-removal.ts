import type { ProfileBook } from '@hookjet/profiles';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Problem } from '../../http';

const NAMED = 10;

const WORKSPACES = `
  select id, count(*) over ()::int as total from workspaces where profile = ?
  order by id limit ${NAMED}`;

const ENDPOINTS = `
  select w.id as workspace, e.id, count(*) over ()::int as total
  from endpoints e join workspaces w on w.uid = e.workspace_uid where e.profile = ?
  order by w.id, e.id limit ${NAMED}`;

interface Row {
  readonly id: string;
  readonly workspace?: string;
  readonly total: number;
}

function phrase(noun: string, total: number, names: string[]): string[] {
  if (total === 0) return [];
  const more = total > names.length ? ' and more' : '';
  return [`${total} ${noun}${total === 1 ? '' : 's'} (${names.join(', ')}${more})`];
}

/** Refuses while a workspace or an endpoint is on the profile, or another extends it. */
export async function requireUnused(
  em: EntityManager,
  book: ProfileBook,
  name: string,
): Promise<void> {
  const workspaces = await em.execute<Row[]>(WORKSPACES, [name]);
  const endpoints = await em.execute<Row[]>(ENDPOINTS, [name]);
  const children = book.dependants(name).sort();
  const counts = {
    workspaces: workspaces[0]?.total ?? 0,
    endpoints: endpoints[0]?.total ?? 0,
    profiles: children.length,
  };
  const first = {
    workspaces: workspaces.map(({ id }) => id),
    endpoints: endpoints.map(({ workspace, id }) => ({ workspace, id })),
    profiles: children.slice(0, NAMED),
  };
  const uses = [
    ...phrase('workspace', counts.workspaces, first.workspaces),
    ...phrase(
      'endpoint',
      counts.endpoints,
      endpoints.map(({ workspace, id }) => `${id} in ${workspace}`),
    ),
    ...phrase('profile', counts.profiles, first.profiles),
  ];
  if (uses.length === 0) return;
  const detail = `The profile is used by ${uses.join(', ')}. Move those to another, or delete them`;
  throw new Problem(409, 'PROFILE_IN_USE', detail, { facts: { used_by: first, counts } });
}
