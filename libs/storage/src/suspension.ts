/** Of an endpoint, a workspace or the whole installation. */
export interface Suspension {
  suspended: boolean;
  /** When its last suspension ended, in milliseconds, or 0. */
  resumedAt: number;
}

/** What `current` becomes. With nothing asked for, it stays as it is. */
export function suspensionAfter(current: Suspension, suspended = current.suspended): Suspension {
  return { suspended, resumedAt: current.suspended && !suspended ? Date.now() : current.resumedAt };
}
