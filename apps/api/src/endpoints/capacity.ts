import type { Profile } from '@hookjet/profiles';
import { Problem } from '../http';

const conflict = (code: string, location: string, message: string): Problem =>
  new Problem(409, code, `${location}: ${message}`, { errors: [{ location, message }] });

export const urlTaken = (): Problem =>
  conflict('ENDPOINT_URL_TAKEN', 'url', 'another endpoint of this workspace has this URL');

export const idTaken = (): Problem =>
  conflict('ENDPOINT_ID_TAKEN', 'id', 'another endpoint of this workspace has this id');

/** Throws unless a workspace that has `count` endpoints may have one more. */
export function requireRoom(count: number, profile: Profile, deploymentLimit: number): void {
  const limit = Math.min(profile.endpoints.max ?? Infinity, deploymentLimit);
  if (count < limit) return;
  const message = `a workspace can have at most ${limit} endpoints`;
  throw Problem.field('endpoints', message, 'ENDPOINT_LIMIT_REACHED', { limit });
}
