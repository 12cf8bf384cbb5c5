import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestNats } from '../support';

export interface Loss {
  event: string;
  /** The delivery's state in the log, if it is there. */
  logged?: string;
  /** For each NATS server, whether its files of EVENTS hold the event. */
  stored?: boolean[];
}

/** Reads the servers' own files, which tells a loss of the broker's from one of ours. */
export function findInStores(losses: Loss[], nats: TestNats): Loss[] {
  if (losses.length === 0) return [];
  const stores = nats.nodes.map(({ directory }) =>
    readdirSync(directory, { recursive: true, encoding: 'utf8' })
      .filter((name) => /HOOKJET_EVENTS_\d+\/msgs\/\d+\.blk$/.test(name))
      .map((name) => readFileSync(join(directory, name))),
  );
  return losses.map((loss) => ({
    ...loss,
    stored: stores.map((files) => files.some((file) => file.includes(`"id":"${loss.event}"`))),
  }));
}
