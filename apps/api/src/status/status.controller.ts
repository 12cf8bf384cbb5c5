import { Controller, Get, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Broker, type BrokerReport, BrokerStatus } from '@hookjet/broker';
import { Database } from '@hookjet/storage';
import { OperatorRoutes } from '../access';
import {
  Answers,
  AnyObject,
  ApiPage,
  decodeCursor,
  type Page,
  PageQuery,
  Text,
  Time,
  toPage,
  Whole,
} from '../http';
import { isoTime } from '../log/vocabulary';
import { LogHealth } from './log-health';

class StatusView {
  @AnyObject({ description: 'Whether this replica reaches `broker` and `database`' })
  connections!: { broker: boolean; database: boolean };
  @AnyObject({ nullable: true, description: "Storage, and each partition's holders and backlog" })
  broker!: object | null;
  @AnyObject({ nullable: true, description: 'How far the delivery log is behind' })
  log!: object | null;
}

class SetAsideView {
  @Text() stream!: string;
  @Whole() sequence!: number;
  @Text() reason!: string;
  @Time() set_aside_at!: string;
}

const SET_ASIDE = `
  select stream, sequence::float8, reason, set_aside_at::float8 as at from log_set_aside
  where $2::int8 is null or (set_aside_at, stream, sequence) < ($2, $3::text, $4::int8)
  order by set_aside_at desc, stream desc, log_set_aside.sequence desc limit $1`;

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
@OperatorRoutes()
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

  @Get('set-aside')
  @ApiOperation({ summary: 'List the messages that could not be processed, newest first' })
  @ApiPage(SetAsideView)
  async setAside(@Query() { cursor, limit }: PageQuery): Promise<Page<SetAsideView>> {
    const after = decodeCursor(cursor, ['number', 'string', 'number']) ?? [null, null, null];
    const { rows } = await this.database.pool.query<
      Omit<SetAsideView, 'set_aside_at'> & { at: number }
    >(SET_ASIDE, [limit + 1, ...after]);
    const page = toPage(rows, limit, ({ at, stream, sequence }) => [at, stream, sequence]);
    const data = page.data.map(({ at, reason, ...message }) => ({
      ...message,
      reason: JSON.parse(reason) as string,
      set_aside_at: isoTime(at),
    }));
    return { ...page, data };
  }
}
