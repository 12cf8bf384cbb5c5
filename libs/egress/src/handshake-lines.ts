import type { Connection } from './connection';
import type { ConnectionPool } from './connection-pool';
import type { Destination } from './dial';
import type { Asker } from './turnstile';

/** To one destination, in one turn of the event loop. Each holds the loop for about a millisecond. */
const HANDSHAKES_PER_TURN = 2;

export interface Waiter {
  /** Without a connection, it opens one. */
  proceed(idle: Connection | undefined): void;
}

interface Line {
  /** How many more handshakes may begin in this turn. */
  left: number;
  /** The asker whose turn it is comes first. */
  readonly waiters: Map<Asker, Set<Waiter>>;
}

/**
 * Spreads a burst's TLS handshakes over turns of the event loop, so that the connections that open
 * first can serve the rest of it. A line waits only for the loop, never for the receiver.
 */
export class HandshakeLines {
  private readonly lines = new Map<string, Line>();

  constructor(private readonly pool: Pick<ConnectionPool, 'take'>) {}

  join({ key, asker }: Destination, waiter: Waiter): void {
    let line = this.lines.get(key);
    if (!line?.waiters.size) {
      const idle = this.pool.take(key);
      if (idle) return waiter.proceed(idle);
      line ??= this.begin(key);
      if (line.left-- > 0) return waiter.proceed(undefined);
    }
    line.waiters.set(asker, (line.waiters.get(asker) ?? new Set<Waiter>()).add(waiter));
  }

  leave({ key, asker }: Destination, waiter: Waiter): void {
    const waiters = this.lines.get(key)?.waiters;
    const own = waiters?.get(asker);
    if (own?.delete(waiter) && own.size === 0) waiters?.delete(asker);
  }

  private begin(key: string): Line {
    const line: Line = { left: HANDSHAKES_PER_TURN, waiters: new Map() };
    this.lines.set(key, line);
    setImmediate(() => this.advance(key, line));
    return line;
  }

  private advance(key: string, line: Line): void {
    const { waiters } = line;
    if (waiters.size === 0) return void this.lines.delete(key);
    setImmediate(() => this.advance(key, line));
    line.left = HANDSHAKES_PER_TURN;
    for (const [asker, own] of waiters) {
      const idle = this.pool.take(key);
      if (!idle && line.left-- <= 0) return;
      const [first] = own as Set<Waiter> & [Waiter];
      own.delete(first);
      // An asker that has more goes to the back, where this loop meets it again.
      waiters.delete(asker);
      if (own.size > 0) waiters.set(asker, own);
      first.proceed(idle);
    }
  }
}
