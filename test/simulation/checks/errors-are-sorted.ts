import { Fold } from '@hookjet/delivery-log';
import { kindOf } from '@hookjet/errors';
import { decodeEventsRecord } from '@hookjet/records';
import type { World } from '../world';

/** Invariant 8: bad data is set aside whole, a newer record stays, and the log can be made again. */
export function* errorsAreSorted(world: World): Iterable<string> {
  const { planted, setAside, broker } = world;
  const stored = broker.partitions.flatMap((each) => [
    ...each.work,
    ...each.events.messages.values(),
  ]);
  for (const { data, kind } of planted) {
    const isSetAside = setAside.some((copy) => copy.equals(data));
    if (kind === 'bad' && !isSetAside) yield `"${data}" was not set aside whole`;
    if (kind === 'newer' && (isSetAside || !stored.some((each) => each.data === data))) {
      yield "a later release's message did not stay in its stream";
    }
  }
  for (const copy of setAside.filter((each) => !planted.some(({ data }) => data.equals(each)))) {
    if (world.isCalm || decodeEventsRecord(copy).kind !== 'events')
      yield 'sound data was set aside';
  }
  for (const { error, consequence } of world.reported) {
    const isPlanted = kindOf(error) === 'newer_record' || String(error).includes('a planted bug');
    if (!isPlanted) yield `${consequence}: ${(error as Error).stack}`;
  }
  yield* checkRebuild(world);
}

/** Facts may come twice, so folding them all again must change no delivery. */
function* checkRebuild({ facts, log }: World): Iterable<string> {
  const rebuilt = new Fold();
  for (const { fact, at } of [...facts, ...facts]) rebuilt.add(fact, true, at);
  for (const [key, { state, attemptCount, delivery }] of log.deliveries) {
    const again = rebuilt.deliveries.get(key);
    if (again.state !== state || again.attemptCount !== attemptCount) {
      yield `${delivery.eventId} to endpoint ${delivery.endpoint} is ${again.state} after a replay`;
    }
  }
}
