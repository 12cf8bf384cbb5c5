import { Controller, Get } from '@nestjs/common';
import { ApiProperty, ApiTags } from '@nestjs/swagger';
import { Broker, type BrokerReport, BrokerStatus } from '@hookjet/broker';
import { Directory } from '@hookjet/directory';
import { Database } from '@hookjet/storage';
import { Access } from '../access';
import { Answers, Flag, Nested, NestedList, Operation, Text, Whole } from '../http';
import { RefusalMetrics } from '../refusals';
import { SourceHealth, SourceLagView } from '../sources';
import { LogHealth } from './log-health';

const nullable = true;

class Connections {
  @Flag() broker!: boolean;
  @Flag() database!: boolean;
}

class PartitionView {
  @Whole() partition!: number;
  @Text({ nullable, description: 'The process that holds it' }) fanout!: string | null;
  @Text({ nullable, description: 'The process that holds it' }) delivery!: string | null;
  @Whole({ description: 'Messages that fan-out has yet to read' }) unread_events!: number;
  @Whole() open_packs!: number;
  @Whole({ description: "Deliveries in the endpoints' queues" }) queued!: number;
  @Whole() queued_endpoints!: number;
}

class BrokerView {
  @Text() version!: string;
  @Whole() storage_bytes!: number;
  @Whole({ nullable }) storage_limit_bytes!: number | null;
  @Whole({ description: "How far back the streams' history is whole" }) history_seconds!: number;
  @Whole({ description: 'How much further it would reach with more storage' })
  history_missing_seconds!: number;
  @NestedList(PartitionView) partitions!: PartitionView[];
}

class LogView {
  @Whole() lag_messages!: number;
  @ApiProperty({ type: Number }) lag_seconds!: number;
  @Whole() set_aside!: number;
  @Whole() notices_waiting!: number;
}

class StatusView {
  @Flag({ description: 'Whether the whole installation is' }) suspended!: boolean;
  @Nested(Connections, { description: 'What this replica reaches' }) connections!: Connections;
  @Nested(BrokerView, {
    nullable,
    description: "Storage, and each partition's holders and backlog",
  })
  broker!: BrokerView | null;
  @Nested(LogView, { nullable, description: 'How far the delivery log is behind' })
  log!: LogView | null;
  @NestedList(SourceLagView, { description: 'How far each source is behind' })
  sources!: SourceLagView[];
  @Whole({ description: 'Refused events that nobody was told of' }) refusals_kept!: number;
}

function brokerView(report: BrokerReport): BrokerView {
  return {
    version: report.version,
    storage_bytes: report.storageBytes,
    storage_limit_bytes: report.storageLimitBytes,
    history_seconds: report.history.seconds,
    history_missing_seconds: report.history.missingSeconds,
    partitions: report.partitions.map(({ unreadEvents, openPacks, queuedEndpoints, ...rest }) => ({
      ...rest,
      unread_events: unreadEvents,
      open_packs: openPacks,
      queued_endpoints: queuedEndpoints,
    })),
  };
}

@ApiTags('Operations')
@Access('operator', { needs: 'read' })
@Controller('v1')
export class StatusController {
  constructor(
    private readonly broker: Broker,
    private readonly brokerStatus: BrokerStatus,
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly health: LogHealth,
    private readonly sources: SourceHealth,
    private readonly refusals: RefusalMetrics,
  ) {}

  @Get('status')
  @Operation('Status_status', 'Read connections, backlog, lag and partitions')
  @Answers(200, StatusView)
  async status(): Promise<StatusView> {
    const [report, health, sources, kept] = await Promise.all([
      this.broker.connected ? this.brokerStatus.read().catch(() => undefined) : undefined,
      this.health.read(),
      this.sources.ofAll(),
      this.refusals.read(),
      // In an outage, what this replica last heard.
      this.directory.latestProfiles().catch(() => undefined),
    ]);
    const log = {
      lag_messages: health.lagMessages,
      lag_seconds: health.lagSeconds,
      set_aside: health.set_aside,
      notices_waiting: health.notices,
    };
    return {
      suspended: this.directory.suspended,
      connections: { broker: report !== undefined, database: this.database.available },
      broker: report ? brokerView(report) : null,
      log: this.database.available ? log : null,
      sources,
      refusals_kept: kept.count,
    };
  }
}
