import type { Work } from '@hookjet/broker';
import { kindOf } from '@hookjet/errors';
import type { Assignment } from './assignment';

/** How soon a message that only another build can read is looked at, and reported, again. */
const LOOK_AGAIN_MS = 30_000;

/**
 * Deals with a message that could not be decoded. Bad data is set aside, and `done` is then called.
 * Anything else stays in its stream, which is when this returns true.
 */
export function keepUnreadable(
  { engine, lease }: Assignment,
  message: Work & { data: Buffer },
  error: unknown,
  done: () => void,
): boolean {
  if (kindOf(error) === 'bad_data') {
    engine.streams.setAside.keep(message, error, lease.signal).then(done, () => undefined);
    return false;
  }
  const { stream, sequence } = message;
  engine.faults.report(error, 'deliveries wait in a message that cannot be read', {
    stream,
    sequence,
  });
  message.defer(Date.now() + LOOK_AGAIN_MS);
  return true;
}
