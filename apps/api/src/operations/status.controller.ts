import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Broker, type BrokerReport, BrokerStatus } from '@hookjet/broker';
import { Database } from '@hookjet/storage';
import { Access } from '../access';
import { Answers, AnyObject } from '../http';
import { LogHealth } from './log-health';

class StatusView {
  @AnyObject({ description: 'Whether this replica reaches `broker` and `database`' })
  connections!: { broker: boolean; database: boolean };
  @AnyObject({ nullable: true, description: "Storage, and each partition's holders and backlog" })
  broker!: object | null;
  @AnyObject({ nullable: true, description: 'How far the delivery log is behind' })
  log!: object | null;
}

function brokerView(report: BrokerReport): object {
  return {
    version: report.version,
    storage_bytes: report.storageBytes,
    storage_limit_bytes: report.storageLimitBytes,
    partitions: report.partitions.map(({ unreadEvents, openPacks, queuedEndpoints, ...rest }) => ({
      ...rest,
      unread_events: unreadEvents,
      open_packs: openPacks,
      queued_endpoints: queuedEndpoints,
    })),
  };
}

@ApiTags('Operations')
@Access('operator')
@Controller('v1')
export class StatusController {
  constructor(
    private readonly broker: Broker,
    private readonly brokerStatus: BrokerStatus,
    private readonly database: Database,
    private readonly health: LogHealth,
  ) {}

  @Get('status')
  @Answers(200, 'Read connections, backlog, lag and partitions', StatusView)
  async status(): Promise<StatusView> {
    const [report, health] = await Promise.all([
      this.broker.connected ? this.brokerStatus.read().catch(() => undefined) : undefined,
      this.health.read(),
    ]);
    const log = {
      lag_messages: health.lagMessages,
      lag_seconds: health.lagSeconds,
      set_aside: health.set_aside,
      notices_waiting: health.notices,
    };
    return {
      connections: { broker: report !== undefined, database: this.database.available },
      broker: report ? brokerView(report) : null,
      log: this.database.available ? log : null,
    };
  }
}
