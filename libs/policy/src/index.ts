export { compileFilter, type Filter } from './filter';
export { checkFilter, type Subscription } from './filter-check';
export { parseFilterData } from './filter-numbers';
export { afterFailure, type Health, shouldDisable, shouldPause } from './health';
export { RateLimiter, type Slot } from './rate-limiter';
export { type AttemptOutcome, decideNextStep, hasExpired, type NextStep } from './retry';
export { endOfHold, type Hold, holdAfter } from './retry-hold';
export { checkPattern, isPattern, matchesType, subscribes } from './subscription';
