import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestNats } from '../support';

export interface Loss {
  event: string;
  way: string;
  /** The delivery's state in the log, if it is there. */
  logged?: string;
  /** For each NATS server, whether its files of EVENTS hold the event. */
  stored?: boolean[];
}

const pathsIn = (directory: string, pattern: RegExp): string[] =>
  readdirSync(directory)
    .filter((name) => pattern.test(name))
    .map((name) => join(directory, name));

/** Reads the servers' own files, which tells a loss of the broker's from one of ours. */
export function findInStores(losses: Loss[], nats: TestNats): Loss[] {
  if (losses.length === 0) return [];
  const stores = nats.nodes.map(({ directory }) =>
    pathsIn(join(directory, 'jetstream', '$G', 'streams'), /HOOKJET_EVENTS_\d+$/)
      .flatMap((stream) => pathsIn(join(stream, 'msgs'), /\.blk$/))
      .map((file) => readFileSync(file)),
  );
  return losses.map((loss) => ({
    ...loss,
    stored: stores.map((files) => files.some((file) => file.includes(`"sent_as":"${loss.event}"`))),
  }));
}
