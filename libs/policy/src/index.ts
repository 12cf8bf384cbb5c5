export { compileFilter, type Filter } from './filter';
export { checkFilter } from './filter-check';
export { afterFailure, type Health, shouldDisable, shouldPause } from './health';
export { RateLimiter, type Slot } from './rate-limiter';
export { type AttemptOutcome, decideNextStep, hasExpired, type NextStep } from './retry';
export { checkPattern, isPattern, matchesType, subscribes } from './subscription';
