import type { PendingDelivery } from '@hookjet/records';
import { storedDeliveryOf } from '../tables/stored-delivery';
import type { UnfinishedRow } from './unfinished';

/** The work that an unfinished delivery stands for, where no stream has it. */
export function nextAttemptOf(row: UnfinishedRow, revision: number): PendingDelivery {
  const { delivery, attemptCount, nextAttemptAt: dueAt } = storedDeliveryOf(row);
  const attempt = Math.max(attemptCount + 1, row.attempts_asked ?? 0);
  const progress = { attempt, step: attemptCount, runStartedAt: Date.now(), dueAt };
  return { delivery, progress, revision, body: row.body };
}
