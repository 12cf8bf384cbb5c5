import type { Settings } from '@hookjet/settings';
import type { JetStreamManager } from 'nats';
import { countShares, FIXED_BYTES, type Layout, planSizes } from './layout';
import { AMPLE_SHARE_BYTES, leastShare, type Limits, requireRoom, shareOf } from './limits';
import { Namespace } from './namespace';
import { findServerCapacity } from './server-capacity';

/** A server's limit can follow its free disk, and streams that reserve more do not start. */
const SHARE_OF_SERVER = 0.5;

/**
 * Where the account demands sizes, divides what Hookjet may have among its streams. None is made
 * smaller, or given its first size here, since NATS would drop messages to fit.
 */
export async function reserveRoom(
  manager: JetStreamManager,
  settings: Settings,
  { partitions }: Layout,
  limits: Limits,
): Promise<void> {
  if (!limits.reservable) return;
  const namespace = new Namespace(settings.namespace);
  const { byOne } = limits.reservable;
  let { inAll } = limits.reservable;
  const sizes = new Map<string, number>();
  for (const name of planSizes(namespace, partitions, 0).keys()) {
    sizes.set(name, (await manager.streams.info(name)).config.max_bytes);
  }
  if (inAll === Infinity) {
    const reserved = [...sizes.values()].reduce((sum, size) => sum + Math.max(0, size), 0);
    const free = await findServerCapacity(manager, namespace);
    const ample = Math.max(AMPLE_SHARE_BYTES, leastShare(settings)) * countShares(partitions);
    inAll = free === undefined ? ample + FIXED_BYTES : (free + reserved) * SHARE_OF_SERVER;
    requireRoom({ ...limits, reservable: { inAll, byOne } }, settings, partitions, false);
  }
  for (const [name, planned] of planSizes(namespace, partitions, shareOf(inAll, partitions))) {
    const [size = 0, wanted] = [sizes.get(name), Math.min(planned, byOne)];
    if (size > 0 && size < wanted) await manager.streams.update(name, { max_bytes: wanted });
  }
}
