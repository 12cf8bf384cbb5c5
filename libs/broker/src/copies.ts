import { hasCode, JetStreamCode } from './errors';

/** The fewest copies that outlive the loss of a server. */
export const COPIES = 3;

/**
 * Whether NATS refused that many copies for good: the cluster is too small, or the account may not
 * have them. A server that is only down, or short of room, is given as a reason after a comma.
 */
export function cannotHaveCopies(error: unknown): boolean {
  if (hasCode(error, JetStreamCode.noTier)) return true;
  return hasCode(error, JetStreamCode.noPeers) && !(error as Error).message.includes(',');
}
