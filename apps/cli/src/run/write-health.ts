import type { Broker } from '@hookjet/broker';

/** How the writes of one connection to a lone NATS server fare. */
export interface WriteHealth {
  readonly connected: boolean;
  readonly needsRestart: boolean;
  readonly hasFailed: boolean;
  readonly keepsFailing: boolean;
  /** When the server last refused one at its own limit. */
  readonly atLimitAt: number;
}

export function watchWrites(broker: Broker): () => WriteHealth {
  let atLimitAt = 0;
  broker.onFull(() => (atLimitAt = Date.now()));
  return () => ({
    connected: broker.connected,
    needsRestart: broker.needsRestart,
    hasFailed: broker.failingWrites.any,
    keepsFailing: broker.failingWrites.areLasting(false),
    atLimitAt,
  });
}
