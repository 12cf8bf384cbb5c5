import { Budget, Shares } from '@hookjet/shares';

const MIB = 2 ** 20;

const sharesOf = <Holder>(limit: number, quantum?: number): Shares<Holder> =>
  new Shares(new Budget({ limit, quantum, soon: (action) => void setImmediate(action) }));

/** A workspace's uid, or the name of a stream that all of a partition's workspaces share. */
export type Holder = number | string;

/** What one process may ask of the broker at once. A workspace alone gets half of each. */
export class Budgets {
  /**
   * The bytes that reads may have under way. The broker drops a connection that has 64 MB waiting,
   * and the rest of that is for the small pulls that idle consumers keep open.
   */
  readonly reads = sharesOf<Holder>(24 * MIB, MIB);
  /**
   * Requests to read or delete one message. Server 2.10 answers them one by one, each after any flush
   * to disk that is under way, and meanwhile reads nothing else from the connection.
   */
  readonly requests = sharesOf<number>(32);
  /** Each write to a stream costs the broker a little for every consumer on it. */
  readonly consumers = sharesOf<number>(2048);
  /** The broker makes consumers slowly, and one at a time. */
  readonly newConsumers = sharesOf<number>(16);
  /** Writes to STATE, by table, so that thousands of failing endpoints hold up no bookmark. */
  readonly stateWrites = sharesOf<string>(64);
  /** Writes to QUEUE, by `costOf`. Those that need no room must not wait behind those that do. */
  readonly additions = sharesOf<number>(512, 16);
  readonly replacements = sharesOf<number>(512, 16);
}
