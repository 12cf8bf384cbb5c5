import { setTimeout as sleep } from 'node:timers/promises';
import type { ConsumerConfig, ConsumerInfo } from 'nats';
import type { Broker } from './broker';
import { isTimeout } from './errors';

/** An election begins within 9 seconds, of which the request has waited 5. */
const LOOKS = { times: 16, everyMs: 500 };

/**
 * Makes a consumer that has several copies. If a cluster chooses a silent server to lead it, the
 * election can outlast the request. Another could meet the same fate, so this one is waited for.
 */
export async function addWithLeader(
  broker: Broker,
  stream: string,
  config: Partial<ConsumerConfig> & { durable_name: string },
  isWanted: () => boolean,
): Promise<ConsumerInfo> {
  const { consumers } = broker.manager;
  try {
    return await consumers.add(stream, config);
  } catch (error) {
    if (!broker.clustered || !isTimeout(error)) throw error;
    for (let left = LOOKS.times; left > 0 && isWanted(); left--) {
      const info = await consumers.info(stream, config.durable_name).catch(() => undefined);
      if (!info) break;
      if (info.cluster?.leader) return info;
      await sleep(LOOKS.everyMs);
    }
    throw error;
  }
}
