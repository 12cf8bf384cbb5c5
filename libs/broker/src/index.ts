export { Appender } from './appending/appender';
export type { Appended } from './appending/entry';
export { EventAppender } from './appending/event-appender';
export type { ClaimStream, EventStreams } from './appending/ports';
export { type CopiedMessage, type CopiedPartition, WorkCopy } from './backup/copy-work';
export { type CopiedStreams, replaceStreams, RestoredStreams } from './backup/restored-streams';
export { type StreamSurvey, surveyStreams } from './backup/survey-streams';
export {
  type Bookmark,
  BOOKMARK_TABLE,
  Bookmarks,
  type LastMatch,
  type Place,
  readBookmark,
} from './bookmarks';
export { ChangeSignals, type Renewal, RenewalSignals, WakeUps } from './broadcast';
export { Broker } from './broker';
export { type BrokerReport, BrokerStatus, type PartitionStatus } from './broker-status';
export { BrokerModule } from './broker.module';
export { connectToNats } from './connect';
export { isClientInbox, natsConnectionOptions } from './connection-options';
export { Dispatch } from './dispatch';
export { type Link, linkTo } from './ensure-streams';
export { BrokerUnavailable, isFromBroker, ServerUnfit, whyFull } from './errors';
export { type EventBatch, EventContents } from './event-contents';
export { EventLog } from './event-log';
export {
  type FactBatch,
  type FactCursor,
  type FactEntry,
  FactLog,
  type FactPosition,
} from './fact-log';
export { Histories, type History, type Logged, type Mark } from './history';
export { HistoryReach, type Reach } from './history-reach';
export { type HistoryAddress, type HistoryEntry, HistorySearch } from './history-search';
export type { Lease, LeasedWork } from './lease';
export { Leases } from './leases';
export { type Limit, type LimitSignal, LimitSignals } from './limit-signals';
export { checkServer, findMovedFacts, migrateStreams } from './migrate-streams';
export { kindOfStream, Namespace, partitionOfStream, type Stream } from './namespace';
export { NatsStreams } from './nats-streams';
export * from './partition-streams';
export { pauseAfter, persist } from './persist';
export { type FinishedPart, LEDGER_TABLE, type LedgerLine, type LedgerPage } from './queue-ledger';
export { Queues } from './queues';
export { QuorumWatch } from './quorum-watch';
export { RequestKeys } from './request-keys';
export { findFaultOfServer } from './server-version';
export { type Barriers, Blocks } from './scrubbing/blocks';
export { HistoryScrubber } from './scrubbing/history-scrubber';
export { WorkScrubber } from './scrubbing/work-scrubber';
export { type Copy, SetAsideStore } from './set-aside';
export {
  type MessageRef,
  refOf,
  type SourceBinding,
  SourceFault,
  type SourceMessage,
  type SourcePosition,
} from './sources/source';
export { SourceFeed } from './sources/source-feed';
export { measureLag } from './sources/source-lag';
export { SourceStreams } from './sources/source-streams';
export { faultOfSubject } from './sources/subjects';
export type { MovedFact } from './split-facts';
export { StateStore } from './state-store';
export { StorageGauge } from './storage-gauge';
export { StorageShares } from './storage-shares';
export { cursorAt } from './stored-messages';
export { claimStreams, claimStreamsOnce, ownerOfStreams } from './stream-owner';
export { StreamTrimmer } from './stream-trimmer';
export { type WaitingMessage, WorkScan } from './work-scan';
export { USUAL_PARTITIONS } from './limits';
