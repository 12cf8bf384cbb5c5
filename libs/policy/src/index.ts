export { compileFilter, type Filter } from './filter';
export { checkFilter } from './filter-check';
export { afterFailure, type Health, shouldDisable, shouldPause } from './health';
export { RateLimiter, type Slot } from './rate-limiter';
export { type AttemptOutcome, decideNextStep, hasExpired, type NextStep } from './retry';
export { endOfHold, type Hold, holdAfter } from './retry-hold';
export { checkPattern, isPattern, matchesType, subscribes } from './subscription';
