import type { World } from '../world';
import { errorsAreSorted } from './errors-are-sorted';
import { storiesOf } from './history';
import { nothingIsLost } from './nothing-is-lost';
import { nothingIsRepeated } from './nothing-is-repeated';
import { changesHold, requestsAreRight } from './requests-are-right';
import { waitingCostsNothing } from './waiting-costs-nothing';

/** By the numbers of the invariants in docs/architecture.md. */
const CHECKS = {
  1: nothingIsLost,
  2: nothingIsRepeated,
  3: requestsAreRight,
  4: waitingCostsNothing,
  5: changesHold,
  8: errorsAreSorted,
};

export function check(world: World): string[] {
  const stories = storiesOf(world);
  return Object.entries(CHECKS).flatMap(([invariant, violationsOf]) =>
    [...violationsOf(world, stories)].map((violation) => `${invariant}: ${violation}`),
  );
}
