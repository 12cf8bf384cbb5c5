import { Controller, Get, Post, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Database } from '@hookjet/storage';
import { OperatorRoutes } from '../access';
import {
  Answers,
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
import { SetAsideRetrier, STILL_ASIDE } from './set-aside-retrier';

class SetAsideView {
  @Text() stream!: string;
  @Whole() sequence!: number;
  @Text() reason!: string;
  @Time() set_aside_at!: string;
}

class RetriedView {
  @Whole({ description: 'Messages handed back. One that fails again is set aside anew' })
  retried!: number;
  @Whole({ description: 'Messages that still cannot be read, and stay set aside' })
  left!: number;
}

const SET_ASIDE = `
  select stream, sequence::float8, reason, set_aside_at::float8 as at from log_set_aside
  where ${STILL_ASIDE}
    and ($2::int8 is null or (set_aside_at, stream, sequence) < ($2, $3::text, $4::int8))
  order by set_aside_at desc, stream desc, log_set_aside.sequence desc limit $1`;

@ApiTags('Operations')
@OperatorRoutes()
@Controller('v1/set-aside')
export class SetAsideController {
  constructor(
    private readonly database: Database,
    private readonly retrier: SetAsideRetrier,
  ) {}

  @Get()
  @ApiOperation({ summary: 'List the messages that could not be processed, newest first' })
  @ApiPage(SetAsideView)
  async list(@Query() { cursor, limit }: PageQuery): Promise<Page<SetAsideView>> {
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

  @Post('retry')
  @Answers(200, 'Read the messages that were set aside again', RetriedView)
  retry(): Promise<RetriedView> {
    return this.retrier.retryAll();
  }
}
