import { setTimeout as sleep } from 'node:timers/promises';
import { type ClusterInfo, type ConsumerInfo, millis, type PeerInfo } from 'nats';

/** This many answers all but surely include one from the leader. */
const MOST_ANSWERS = 20;
/** Two heartbeats. */
const SILENT_AFTER_MS = 2000;
/** Each wait in vain makes the next longer, so that a slow cluster is heard in the end. */
const PATIENCE_MS = { first: 250, step: 100 };

/** A new leader gives 0 for a server that it has not heard from yet. */
const isSilent = ({ active }: PeerInfo): boolean => !active || millis(active) > SILENT_AFTER_MS;

/**
 * A cluster places a consumer with one copy at random, so it is replaced until it is at the stream's
 * leader. 2.10 also places it on a server that has gone silent, and then never answers.
 */
export async function placeAtLeader(
  cluster: ClusterInfo | undefined,
  replace: () => Promise<ConsumerInfo>,
  signal: AbortSignal,
): Promise<ConsumerInfo> {
  if (!cluster?.leader) return replace();
  const mayGetNoAnswer = cluster.replicas?.some(isSilent);
  let patience = PATIENCE_MS.first;
  for (let answers = 0; ; signal.throwIfAborted()) {
    const info = await (mayGetNoAnswer ? Promise.race([replace(), sleep(patience)]) : replace());
    if (!info) patience += PATIENCE_MS.step;
    else if (info.cluster?.leader === cluster.leader || ++answers === MOST_ANSWERS) return info;
  }
}
