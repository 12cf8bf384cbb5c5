import type { DeliveryState, Stamp } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { attemptStarts } from '../tables/attempt-lines';
import { binaryArray } from '../tables/binary-values';
import { toStamp } from '../tables/columns';
import { LogPool } from '../tables/log-pool';
import type { Target } from './new-delivery';

export interface FirstAttempt {
  readonly state: DeliveryState;
  /** Null if no attempt has been made. */
  readonly startedAt: number | null;
}

const FIRST_ATTEMPTS = `
  select stamp, state, (${attemptStarts('left(attempts, 60)')})[1]::float8 as "startedAt"
  from unnest($2::uuid[]) as named (wanted), lateral (
    select stamp, state, attempts from log_deliveries
    where endpoint_uid = $1 and stamp = wanted offset 0) d`;

/** What has come of deliveries that were sent a moment ago. */
@Injectable()
export class FirstAttempts {
  constructor(private readonly pool: LogPool) {}

  /** It lacks those that are not in the log. */
  async of(
    { workspace, endpoint }: Target,
    stamps: readonly Stamp[],
  ): Promise<Map<Stamp, FirstAttempt>> {
    const { rows } = await this.pool.query<FirstAttempt & { stamp: string }>(
      workspace.uid,
      FIRST_ATTEMPTS,
      [endpoint.uid, binaryArray('uuid', stamps)],
    );
    return new Map(rows.map((row) => [toStamp(row.stamp), row]));
  }
}
