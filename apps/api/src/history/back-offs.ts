import { setTimeout as sleep } from 'node:timers/promises';
import { Broker, StateStore } from '@hookjet/broker';
import type { EndpointSnapshot } from '@hookjet/directory';
import { BACK_OFF_TABLE, type BackOff, endOfBackOff } from '@hookjet/policy';
import type { WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';

/** The log is readable while NATS is away or slow, and then shows no back-off. */
const PATIENCE_MS = 300;

/** The waits that receivers have asked for by `Retry-After`, as delivery has stored them. */
@Injectable()
export class BackOffs {
  constructor(
    private readonly broker: Broker,
    private readonly state: StateStore,
  ) {}

  /** When the endpoint's back-off ends, or 0 if it has none. */
  async endOf(workspace: WorkspaceUid, endpoint: EndpointSnapshot): Promise<number> {
    if (!this.broker.connected || !endpoint.profile.retry.retryAfter?.endpointStatuses.length)
      return 0;
    const partition = this.broker.partitionOf(workspace);
    const backOff = await Promise.race([
      this.state
        .read<BackOff>(BACK_OFF_TABLE, partition, String(endpoint.uid))
        .catch(() => undefined),
      sleep(PATIENCE_MS, undefined, { ref: false }),
    ]);
    return endOfBackOff(backOff, endpoint);
  }
}
