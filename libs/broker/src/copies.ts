import type { JetStreamManager } from 'nats';
import { hasCode, JetStreamCode } from './errors';
import type { Namespace } from './namespace';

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
  { manager: { streams }, namespace }: { manager: JetStreamManager; namespace: Namespace },
  names: ReadonlySet<string>,
): Promise<void> {
  const last = namespace.layout.name;
  for (const name of [...[...names].filter((each) => each !== last), last]) {
    const { config } = await streams.info(name);
    if (config.num_replicas < COPIES) await streams.update(name, { num_replicas: COPIES });
  }
}
