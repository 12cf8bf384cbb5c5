export { BACK_OFF_TABLE, type BackOff, backOffAfter, endOfBackOff } from './back-off';
export { compileFilter, type Filter } from './filter';
export { checkFilter, type Subscription } from './filter-check';
export { parseFilterData } from './filter-data';
export { atOnce } from './filter-steps';
export { afterFailure, type Health, shouldDisable, shouldPause } from './health';
export { RateLimiter, type Slot } from './rate-limiter';
export { type AttemptOutcome, decideNextStep, hasExpired, type NextStep } from './retry';
export { checkPattern, isPattern, matchesType, subscribes } from './subscription';
