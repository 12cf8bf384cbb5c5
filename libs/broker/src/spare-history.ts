import { Broadcast } from './broadcast';
import type { Broker } from './broker';

/** Workers report every second. Without one, nothing would remove the history. */
const HOLDS_MS = 10_000;
const ASK_INTERVAL_MS = 100;

/** By stream, and of one copy. */
export type SpareBytes = ReadonlyMap<string, number>;

/** How much of the streams is finished history, as the workers say, who remove it when asked. */
export class SpareHistory {
  private latest?: { at: number; bytes: SpareBytes };
  private askedAt = 0;
  private readonly reports: Broadcast<[string, number][]>;
  private readonly requests: Broadcast<null>;

  constructor(broker: Broker) {
    this.reports = new Broadcast(broker, 'history');
    this.requests = new Broadcast(broker, 'room');
    this.reports.listen((bytes) => (this.latest = { at: Date.now(), bytes: new Map(bytes) }));
  }

  get bytes(): SpareBytes {
    return this.latest && Date.now() - this.latest.at < HOLDS_MS ? this.latest.bytes : new Map();
  }

  report(bytes: SpareBytes): void {
    this.reports.send([...bytes]);
  }

  askForRoom(): void {
    if (Date.now() - this.askedAt < ASK_INTERVAL_MS) return;
    this.askedAt = Date.now();
    this.requests.send(null);
  }

  onAskedForRoom(listener: () => void): void {
    this.requests.listen(listener);
  }
}
