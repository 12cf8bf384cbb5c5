import { AuditEntry, Database } from '@hookjet/storage';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../../access';
import {
  ApiPage,
  decodeCursor,
  given,
  Id,
  mapPage,
  Operation,
  type Page,
  PageQuery,
  Text,
  toPage,
} from '../../http';
import { auditEntryView, AuditEntryView } from './audit-view';
import { findParties } from './parties';

class AuditQuery extends PageQuery {
  @Text({ max: 128, optional: true }) action?: string;
  @Id({ optional: true }) target_id?: string;
}

@ApiTags('Audit log')
@Access('admin')
@Controller('v1/workspaces/:ws/audit-log')
export class AuditController {
  constructor(private readonly database: Database) {}

  @Get()
  @Operation('Audit_list', 'List who changed what, newest first')
  @ApiPage(AuditEntryView)
  async list(
    @CurrentCaller() caller: Caller,
    @Query() query: AuditQuery,
  ): Promise<Page<AuditEntryView>> {
    const [before] = decodeCursor(query.cursor, ['number']) ?? [Number.MAX_SAFE_INTEGER];
    const em = this.database.fork();
    const entries = await em.find(
      AuditEntry,
      {
        workspaceUid: caller.workspace.uid,
        id: { $lt: before },
        ...given({ action: query.action, targetId: query.target_id }),
      },
      { orderBy: { id: 'desc' }, limit: query.limit + 1 },
    );
    const page = toPage(entries, query.limit, ({ id }) => [id]);
    const partiesOf = await findParties(em, page.data);
    return mapPage(page, (entry) => auditEntryView(entry, partiesOf(entry)));
  }
}
