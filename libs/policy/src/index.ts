export { BACK_OFF_TABLE, type BackOff, backOffAfter, endOfBackOff } from './back-off';
export * from './bans';
export { compileFilter, type Filter } from './filter';
export { checkFilter, type Subscription } from './filter-check';
export { parseFilterData } from './filter-data';
export { atOnce } from './filter-steps';
export { hastenedTo, type Hastening, lastHastenedAt } from './hastening';
export { afterFailure, type Health, shouldDisable, shouldPause, shouldWarn } from './health';
export { RateLimiter, type Slot, windowOf } from './rate-limiter';
export { type AttemptOutcome, decideNextStep, hasExpired, type NextStep } from './retry';
export {
  type EventName,
  type EventTraits,
  type Selection,
  type Selector,
  selectorOf,
} from './selection';
export { checkMapExpression, compileMap, type EventMaker, type SourceMap } from './source-map';
export {
  checkPattern,
  isExplicitFor,
  isPattern,
  matchesType,
  subscribedTypes,
  subscribes,
} from './subscription';
