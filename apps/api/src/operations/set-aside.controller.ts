import { SetAsideList } from '@hookjet/delivery-log';
import { auditChore, Database } from '@hookjet/storage';
import { isoTime } from '@hookjet/text';
import { Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, CurrentActor } from '../access';
import {
  Answers,
  ApiPage,
  decodeCursor,
  Operation,
  type Page,
  PageQuery,
  Text,
  Time,
  toPage,
  Whole,
} from '../http';
import { SetAsideRetrier } from './set-aside-retrier';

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

@ApiTags('Operations')
@Access('operator')
@Controller('v1/set-aside')
export class SetAsideController {
  constructor(
    private readonly database: Database,
    private readonly setAside: SetAsideList,
    private readonly retrier: SetAsideRetrier,
  ) {}

  @Get()
  @Access('operator', { needs: 'read' })
  @Operation('Status_setAside', 'List the messages that could not be processed, newest first')
  @ApiPage(SetAsideView)
  async list(@Query() { cursor, limit }: PageQuery): Promise<Page<SetAsideView>> {
    const after = decodeCursor(cursor, ['number', 'string', 'number']);
    const rows = await this.setAside.list(limit + 1, after);
    const page = toPage(rows, limit, ({ at, stream, sequence }) => [at, stream, sequence]);
    const data = page.data.map(({ at, ...message }) => ({ ...message, set_aside_at: isoTime(at) }));
    return { ...page, data };
  }

  @Post('retry')
  @Operation('SetAside_retry', 'Read the messages that were set aside again')
  @Answers(200, RetriedView)
  async retry(@CurrentActor() actor: Actor): Promise<RetriedView> {
    const outcome = await this.retrier.retryAll();
    await auditChore(this.database, actor, 'set_aside_retried', outcome.retried);
    return outcome;
  }
}
