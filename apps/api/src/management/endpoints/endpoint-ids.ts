import { newEndpointId, type Profile } from '@hookjet/profiles';
import type { WorkspaceUid } from '@hookjet/records';
import { Endpoint } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Problem } from '../../http';

/** The sequence is not moved past this, so that one odd id cannot use up the safe integers. */
const MAX_RESERVED = 2 ** 48;

const isInteger = (id: string): boolean =>
  /^[1-9]\d*$/.test(id) && Number.isSafeInteger(Number(id));

export function checkKeptId(id: string, profile: Profile): void {
  if (profile.integerEndpointIds && !isInteger(id)) {
    throw Problem.field('id', 'must be a positive whole number under this profile');
  }
}

/** Call it inside the workspace's change, so that the id is still free when it is used. */
export async function nextEndpointId(
  em: EntityManager,
  workspaceUid: WorkspaceUid,
  profile: Profile,
): Promise<string> {
  if (!profile.integerEndpointIds) return newEndpointId(profile);
  for (;;) {
    const [row] = await em.execute<{ next: number }[]>(
      `select nextval('endpoint_numbers')::float8 as next`,
    );
    const id = newEndpointId(profile, row?.next);
    if ((await em.count(Endpoint, { workspaceUid, id })) === 0) return id;
  }
}

/** Makes generated ids go on from the highest of those that another sender gave out. */
export async function reserveEndpointIds(em: EntityManager, ids: readonly string[]): Promise<void> {
  const highest = ids
    .filter(isInteger)
    .map(Number)
    .reduce((most, id) => (id > MAX_RESERVED ? most : Math.max(most, id)), 0);
  if (highest === 0) return;
  await em.execute(
    `select setval('endpoint_numbers', ?) from endpoint_numbers where last_value <= ?`,
    [highest, highest],
  );
}
