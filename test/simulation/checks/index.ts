import type { World } from '../world';
import { errorsAreSorted } from './errors-are-sorted';
import { floodsDelayNobody } from './floods-delay-nobody';
import { storiesOf } from './history';
import { nothingIsLost } from './nothing-is-lost';
import { nothingIsRepeated } from './nothing-is-repeated';
import {
  replaysKeepPace,
  replaysRepeatNothing,
  replaysSendTheRightEvents,
  replaysSkipNothing,
} from './replays-are-right';
import { changesHold, requestsAreRight } from './requests-are-right';
import { waitingCostsNothing } from './waiting-costs-nothing';

/** By the numbers of the invariants in docs/architecture.md. */
const CHECKS = [
  [1, nothingIsLost],
  [1, replaysSkipNothing],
  [2, nothingIsRepeated],
  [2, replaysRepeatNothing],
  [3, requestsAreRight],
  [3, replaysSendTheRightEvents],
  [4, waitingCostsNothing],
  [4, floodsDelayNobody],
  [4, replaysKeepPace],
  [5, changesHold],
  [8, errorsAreSorted],
] as const;

export function check(world: World): string[] {
  const stories = storiesOf(world);
  return CHECKS.flatMap(([invariant, violationsOf]) =>
    [...violationsOf(world, stories)].map((violation) => `${invariant}: ${violation}`),
  );
}
