import type { Readable } from 'node:stream';
import { Log } from '@hookjet/telemetry';
import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiExtraModels, ApiOkResponse, ApiTags, getSchemaPath } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Access } from '../../access';
import { Operation, type Page, Problem } from '../../http';
import { prefersCsv, usageCsv } from './usage-csv';
import { UsageQuery, UsageView } from './usage-fields';
import { UsageReports } from './usage-reports';

const PAGE = {
  type: 'object',
  required: ['data', 'next_cursor'],
  properties: {
    data: { type: 'array', items: { $ref: getSchemaPath(UsageView) } },
    next_cursor: { type: 'string', nullable: true },
  },
};

@ApiTags('Usage')
@Access('operator', { needs: 'read' })
@Controller('v1/usage')
export class UsageController {
  constructor(
    private readonly reports: UsageReports,
    private readonly log: Log,
  ) {}

  @Get()
  @Operation('Usage_list', 'Count what each workspace has used, for billing')
  @ApiExtraModels(UsageView)
  @ApiOkResponse({
    description: 'One page, or with `Accept: text/csv` every row',
    content: { 'application/json': { schema: PAGE }, 'text/csv': { schema: { type: 'string' } } },
  })
  async list(
    @Query() query: UsageQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Page<UsageView> | Readable> {
    const { headers, query: given } = reply.request;
    void reply.header('vary', 'accept');
    if (!prefersCsv(headers.accept)) return this.reports.page(query);

    const paging = ['limit', 'cursor'].find((name) => name in (given as object));
    if (paging) throw Problem.field(paging, 'is not taken with CSV, which has every row');
    const rows = await this.reports.whole(query);
    void reply
      .type('text/csv; charset=utf-8')
      .header('content-disposition', 'attachment; filename="usage.csv"');
    return usageCsv(rows, (error) => this.log.warn({ error }, 'A download of usage was cut short'));
  }
}
