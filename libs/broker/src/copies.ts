import type { JetStreamManager } from 'nats';
import { hasCode, JetStreamCode } from './errors';
import { LAYOUT } from './layout';

/** The fewest copies that outlive the loss of a server. */
export const COPIES = 3;

/**
 * Whether NATS refused that many copies as it stands: the cluster is too small, or the account may not
 * have them. A server that is only down, or short of room, is given as a reason after a comma.
 */
export function cannotHaveCopies(error: unknown): boolean {
  if (hasCode(error, JetStreamCode.noTier)) return true;
  return hasCode(error, JetStreamCode.noPeers) && !(error as Error).message.includes(',');
}

/** The layout's stream comes last: its count stands for all, so a run that is cut short is made again. */
export async function addCopies(
  { streams }: JetStreamManager,
  names: ReadonlySet<string>,
): Promise<void> {
  for (const name of [...[...names].filter((each) => each !== LAYOUT.name), LAYOUT.name]) {
    const { config } = await streams.info(name);
    if (config.num_replicas < COPIES) await streams.update(name, { num_replicas: COPIES });
  }
}
