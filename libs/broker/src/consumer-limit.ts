import type { StreamConfig } from 'nats';
import type { Link } from './ensure-streams';
import { ignoring, JetStreamCode } from './errors';
import { MAX_CONSUMERS } from './layout';

/**
 * Names a limit on queues that were made without one. Servers that refuse the change are those that
 * have no limit of their own.
 */
export async function liftConsumerLimits(
  { manager: { streams }, namespace }: Link,
  partitions: number,
): Promise<void> {
  const change: Partial<StreamConfig> = { max_consumers: MAX_CONSUMERS };
  for (let partition = 0; partition < partitions; partition++) {
    const { config } = await streams.info(namespace.queue(partition).name);
    if (config.max_consumers > 0) continue;
    const changed = await streams
      .update(config.name, change)
      .catch(ignoring(JetStreamCode.invalidConfig, JetStreamCode.tooManyConsumers));
    if (!changed) return;
  }
}
