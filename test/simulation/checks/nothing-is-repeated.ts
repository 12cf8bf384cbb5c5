import type { World } from '../world';
import { describe, type Story } from './history';

/** Invariant 2: no duplicate without a fault, a repeat has the same ids, and `succeeded` is final. */
export function* nothingIsRepeated(world: World, stories: Story[]): Iterable<string> {
  for (const { id, name, requests, row, retriesByHand } of stories) {
    for (const [index, request] of requests.entries()) {
      if (request.deliveryId !== id) yield `${describe(request)} has another delivery id`;
      if (!request.cameFromOwner) yield `${describe(request)} was started without the lease`;
      const before = requests[index - 1];
      if (!world.isCalm || !before) continue;
      // A retry by hand can repeat an attempt's number, but never a success.
      const isByHand = retriesByHand.some((at) => at <= request.at);
      if (before.succeeded || (before.attempt >= request.attempt && !isByHand)) {
        yield `${describe(request)} is a duplicate`;
      }
    }
    const arrived = requests.some(({ succeeded }) => succeeded);
    if (world.isCalm && arrived && row?.state !== 'succeeded') {
      yield `${name} arrived, and the log says ${row?.state}`;
    }
  }
}
