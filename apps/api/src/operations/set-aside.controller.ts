import { SetAsideList } from '@hookjet/delivery-log';
import { isoTime } from '@hookjet/text';
import { Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access } from '../access';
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
    private readonly setAside: SetAsideList,
    private readonly retrier: SetAsideRetrier,
  ) {}

  @Get()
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
  retry(): Promise<RetriedView> {
    return this.retrier.retryAll();
  }
}
