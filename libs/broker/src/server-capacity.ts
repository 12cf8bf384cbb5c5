import type { JetStreamManager } from 'nats';
import { hasCode, JetStreamCode } from './errors';
import type { Namespace } from './namespace';

const SMALLEST = 2 ** 20;
const LARGEST = 2 ** 50;
const PRECISION = 1.01;

/**
 * Asks to reserve this much for a stream, and for the subjects of all the others too. The server
 * checks the room first and then refuses the subjects, so the stream is never changed. Undefined
 * if the account lets no stream be this large, which it checks before either.
 */
function couldReserve(
  { streams }: JetStreamManager,
  namespace: Namespace,
  bytes: number,
): Promise<boolean | undefined> {
  return streams
    .update(namespace.setAside.name, { max_bytes: bytes, subjects: [namespace.everySubject] })
    .then(
      () => true,
      (error: unknown) => {
        if (hasCode(error, JetStreamCode.subjectsOverlap)) return true;
        if (hasCode(error, JetStreamCode.storageExceeded)) return false;
        if (hasCode(error, JetStreamCode.streamTooLarge)) return undefined;
        throw error;
      },
    );
}

/**
 * One server's `max_file_store`, less what streams have reserved of it. Only the system account is
 * told that figure, so we bisect for it. It stays unknown if reservations take it all, or if it is
 * more than the account lets one stream have.
 */
export async function findServerCapacity(
  manager: JetStreamManager,
  namespace: Namespace,
): Promise<number | undefined> {
  let [fits, tooMuch] = [SMALLEST, LARGEST];
  let isCapped = false;
  while (tooMuch > fits * PRECISION) {
    const middle = Math.round(Math.sqrt(fits * tooMuch));
    const could = await couldReserve(manager, namespace, middle);
    if (could) fits = middle;
    else [tooMuch, isCapped] = [middle, could === undefined];
  }
  return fits > SMALLEST && !isCapped ? fits : undefined;
}
