import { hash } from 'node:crypto';
import { isObject } from '@hookjet/payload';
import type { GuardedRequest } from '../access';
import type { KeyedRequest } from './kept-answers';
import type { FieldFault } from '../http';

export const KEY_REUSED = 'This Idempotency-Key was used for another request; each needs its own';

export function faultOfKey(key: string): FieldFault | undefined {
  if (/^[ -~]{1,255}$/.test(key)) return undefined;
  return { location: 'Idempotency-Key', message: 'must be 1 to 255 characters of printable ASCII' };
}

const byName = ([one]: [string, unknown], [other]: [string, unknown]): number =>
  one < other ? -1 : 1;

/** Neither spacing nor the order of fields makes another request. */
const digestOf = (value: unknown): string =>
  hash(
    'sha256',
    JSON.stringify(value, (_name, each: unknown) =>
      isObject(each) ? Object.fromEntries(Object.entries(each).sort(byName)) : each,
    ),
  );

/** A portal user is one caller through all their links. So is an operator key through its sessions. */
export function keyedRequest(request: GuardedRequest, key: string): KeyedRequest {
  const { method, routeOptions, params, query, body, actor, caller } = request;
  const { type, keyId, operatorKeyId, userId, actingAdmin, admin } = actor ?? {};
  const workspaceUid = caller?.workspace.uid;
  const who = [type, operatorKeyId ?? keyId, actingAdmin, admin, userId && [workspaceUid, userId]];
  return {
    keyHash: digestOf([who, key]),
    digest: digestOf([method, routeOptions.url, params, query, body ?? {}]),
    // A deletion's answer is empty, and must not go with the workspace that it deletes.
    workspaceUid: method === 'DELETE' ? undefined : workspaceUid,
  };
}
