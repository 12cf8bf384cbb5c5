import type { Move, Row } from './outbox';
import type { Refusal, Result } from './outbox-route';
import { STUCK, WAITING } from './schema';

/** What must be written to the table once a batch has been answered. */
export interface Settlement {
  readonly done: Row[];
  readonly moves: Move[];
}

/** Its next try uploads all of it again, and helps only if a limit has been raised. */
export const TOO_LARGE: Refusal = {
  error: {
    code: 'PAYLOAD_TOO_LARGE',
    detail: 'The row is too large for any request to Hookjet',
    retry_after: 600,
  },
  kept: false,
};

/** Postgres's text cannot hold a NUL, nor its index a long name. No workspace has such an id. */
const queueOf = (workspace: unknown): string | undefined =>
  typeof workspace === 'string' && /^[^\0]{1,255}$/.test(workspace)
    ? WAITING + workspace
    : undefined;

/** The queue in which the row's workspace waits, if it ever does. SQL would fail on a `\u0000`. */
export function waitingQueueOf({ event }: Row): string | undefined {
  try {
    const parsed = JSON.parse(event?.replace(/^\ufeff/, '') ?? '') as { workspace?: unknown };
    return queueOf(parsed.workspace);
  } catch {
    return undefined;
  }
}

export function settlementOf(rows: readonly Row[], results: readonly Result[]): Settlement {
  const settlement: Settlement = { done: [], moves: [] };
  const waiting = new Set<string>();
  rows.forEach((row, index) => {
    const result = results[index];
    if (!result) return;
    if (!('error' in result) || result.kept) return void settlement.done.push(row);

    const queue = queueOf(result.workspace) ?? STUCK;
    if (queue === STUCK || !waiting.has(queue)) {
      const { code, detail, retry_after = 1 } = result.error;
      const cause = `${code}: ${detail}`.replaceAll('\0', '');
      settlement.moves.push({ row, queue, cause, retryAfterSeconds: Math.max(1, retry_after) });
      waiting.add(queue);
    } else if (row.queue !== queue) {
      settlement.moves.push({ row, queue });
    }
  });
  return settlement;
}
