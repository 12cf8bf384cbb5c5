import { Global, Module } from '@nestjs/common';
import { Bookmarks } from './bookmarks';
import { ChangeSignals, RenewalSignals, WakeUps } from './broadcast';
import { Broker } from './broker';
import { BrokerStatus } from './broker-status';
import { Dispatch } from './dispatch';
import { EventContents } from './event-contents';
import { EventLog } from './event-log';
import { FactLog } from './fact-log';
import { HeldStore } from './held-store';
import { Histories } from './history';
import { HistoryReach } from './history-reach';
import { HistorySearch } from './history-search';
import { Leases } from './leases';
import { LimitSignals } from './limit-signals';
import { NatsStreams } from './nats-streams';
import { Queues } from './queues';
import { Blocks } from './scrubbing/blocks';
import { HistoryScrubber } from './scrubbing/history-scrubber';
import { WorkScrubber } from './scrubbing/work-scrubber';
import { SetAsideStore } from './set-aside';
import { SourceStreams } from './sources/source-streams';
import { StandInRuns } from './stand-in-runs';
import { StateStore } from './state-store';
import { StorageGauge } from './storage-gauge';
import { StorageShares } from './storage-shares';
import { StreamTrimmer } from './stream-trimmer';

const services = [
  Blocks,
  Bookmarks,
  Broker,
  BrokerStatus,
  ChangeSignals,
  Dispatch,
  EventContents,
  EventLog,
  FactLog,
  HeldStore,
  Histories,
  HistoryReach,
  HistoryScrubber,
  HistorySearch,
  Leases,
  LimitSignals,
  NatsStreams,
  Queues,
  RenewalSignals,
  SetAsideStore,
  SourceStreams,
  StandInRuns,
  StateStore,
  StorageGauge,
  StorageShares,
  StreamTrimmer,
  WakeUps,
  WorkScrubber,
];

@Global()
@Module({ providers: services, exports: services })
export class BrokerModule {}
