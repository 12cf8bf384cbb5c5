export { DeliveryLogModule } from './delivery-log.module';
export { Arrivals, type HaveArrived } from './jobs/arrivals';
export type { BanCursor, HistoryPlace } from './jobs/ban-cursor';
export { BanFinder } from './jobs/ban-finder';
export { ExpiredEvents } from './jobs/expired-events';
export { type HasteningCursor, Hastenings, MOST_SELECTIONS } from './jobs/hastenings';
export * from './jobs/jobs';
export { type MissedAt, MissedDeliveries } from './jobs/missed-deliveries';
export * from './jobs/recoveries';
export { type LoggedEvent, type PlannedReplay, ReplayLog } from './jobs/replay-log';
export * from './jobs/replay-walk';
export { type Search, type SelectedEvent, SelectedEvents } from './jobs/selected-events';
export { type RetrySearch, WaitingRetries } from './jobs/waiting-retries';
export { type Receipt, Withdrawals } from './jobs/withdrawals';
export { CatchUp, LogBehind } from './reading/catch-up';
export type { Period } from './reading/conditions';
export { Counts } from './reading/counts';
export { DeliveryQueries, type LatestDelivery } from './reading/delivery-queries';
export type { DeliverySearch } from './reading/delivery-search';
export * from './reading/endpoint-health';
export {
  type EventFilter,
  type EventNames,
  EventQueries,
  type StoredEvent,
} from './reading/event-queries';
export type { LoggedDelivery } from './reading/logged-delivery';
export { lastSpareMessages, type LogStatus, readLogStatus } from './reading/log-status';
export { SetAsideList } from './reading/set-aside-list';
export { type Tally, Totals } from './reading/totals';
export { TooFine, Usage, type UsageRow, type UsageSearch } from './reading/usage';
export { EventStates } from './resending/event-states';
export { type FirstAttempt, FirstAttempts } from './resending/first-attempts';
export * from './resending/log-copies';
export { newDelivery, packOf, type Target } from './resending/new-delivery';
export { nextAttemptOf } from './resending/next-attempt';
export { UnfinishedDeliveries } from './resending/unfinished';
export { WaitingDeliveries, type WaitingEndpoint } from './resending/waiting';
export { Expiry } from './retention/expiry';
export { LogEraser } from './retention/log-eraser';
export { type ScrubRound, ScrubRounds, type Unscrubbed } from './retention/scrub-rounds';
export { STATES, TEST_BODY_KEY } from './tables/columns';
export { LogBusy } from './tables/log-pool';
export { keepSegments } from './tables/segments';
export { lastOutcome, type StoredDelivery } from './tables/stored-delivery';
export { Backfills } from './writing/backfills';
export { isBadFact, isRepeat, partsOf } from './writing/bad-facts';
export { Fold, keyOf } from './writing/fold';
export { FoldWriter, type WriteMode } from './writing/fold-writer';
export { followMovedFacts } from './writing/follow-moved-facts';
export { LogCursors, type Place, StartOver } from './writing/log-cursors';
export { LogMender } from './writing/log-mender';
export * from './writing/outbox';
export { WholeHistories } from './writing/whole-histories';
export { WriteBuffer } from './writing/write-buffer';
export { EarlierEvents } from './reading/earlier-events';
export { ADD_CHANGES_EVERY_MS, addCountChanges } from './writing/count-changes';
