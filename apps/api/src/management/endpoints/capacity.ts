import type { Profile } from '@hookjet/profiles';
import type { WorkspaceUid } from '@hookjet/records';
import { Endpoint } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Problem } from '../../http';

const conflict = (code: string, location: string, message: string): Problem =>
  new Problem(409, code, `${location}: ${message}`, { errors: [{ location, message }] });

export const urlTaken = (): Problem =>
  conflict('ENDPOINT_URL_TAKEN', 'url', 'another endpoint of this workspace has this URL');

/** One spelling for the URLs that lead to the same place, such as `https://h` and `https://h/#a`. */
export function destinationOf(text: string): string {
  const url = URL.parse(text);
  if (!url) return text;
  url.hostname = url.hostname.replace(/\.$/, '');
  return (url.origin + url.pathname + url.search).replace(/%[\da-f]{2}/gi, (escape) => {
    const character = String.fromCharCode(parseInt(escape.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escape.toUpperCase();
  });
}

/** Where the profile allows one endpoint for a URL, throws if another than this one has it. */
export async function requireFreeUrl(
  em: EntityManager,
  workspaceUid: WorkspaceUid,
  profile: Profile,
  { uid, url }: Pick<Endpoint, 'uid' | 'url'>,
): Promise<void> {
  if (!profile.endpoints.uniqueUrl) return;
  const others = await em
    .createQueryBuilder(Endpoint)
    .select('url')
    .where({ workspaceUid, uid: { $ne: uid } })
    .execute<Pick<Endpoint, 'url'>[]>();
  const destination = destinationOf(url);
  if (others.some((other) => destinationOf(other.url) === destination)) throw urlTaken();
}

export const idTaken = (): Problem =>
  conflict('ENDPOINT_ID_TAKEN', 'id', 'another endpoint of this workspace has this id');

export const endpointLimit = (profile: Profile, deploymentLimit: number): number =>
  Math.min(profile.endpoints.max ?? Infinity, deploymentLimit);

/** Throws unless a workspace that has `count` endpoints may have one more. */
export function requireRoom(count: number, profile: Profile, deploymentLimit: number): void {
  const limit = endpointLimit(profile, deploymentLimit);
  if (count < limit) return;
  const message = `a workspace can have at most ${limit} endpoints`;
  throw Problem.field('endpoints', message, 'ENDPOINT_LIMIT_REACHED', { limit });
}
