import { AuditEntry, Database, Workspace } from '@hookjet/storage';
import { type ObjectQuery, raw } from '@mikro-orm/postgresql';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, type Caller, CurrentActor, CurrentCaller } from '../../access';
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
import { auditEntryView, AuditEntryView, forCustomer } from './audit-view';
import { findParties } from './parties';

class AuditQuery extends PageQuery {
  @Text({ max: 128, optional: true }) action?: string;
  @Id({ optional: true }) target_id?: string;
}

class WholeAuditQuery extends AuditQuery {
  @Id({ optional: true }) workspace?: string;
  @Id({ optional: true, description: 'Of the key that it was done with' }) key_id?: string;
}

/** An update of nothing but a workspace's metadata would be empty for its customers. */
const hasMoreThanMetadata = (alias: string): string => `(
  ${alias}.action <> 'workspace.updated' or ${alias}.changes is null or exists (
    select from jsonb_array_elements(${alias}.changes) as change
    where not starts_with(change->>'field', 'metadata.')))`;

@ApiTags('Audit log')
@Controller('v1')
export class AuditController {
  constructor(private readonly database: Database) {}

  @Get('workspaces/:ws/audit-log')
  @Access('admin', { needs: 'read' })
  @Operation('Audit_list', 'List who changed what, newest first')
  @ApiPage(AuditEntryView)
  list(@CurrentCaller() caller: Caller, @Query() query: AuditQuery): Promise<Page<AuditEntryView>> {
    return this.read(caller, query, { workspaceUid: caller.workspace.uid });
  }

  @Get('audit-log')
  @Access('operator', { needs: 'read' })
  @Operation('Audit_listAll', 'List who changed what, in any workspace or in the installation')
  @ApiPage(AuditEntryView)
  async listAll(
    @CurrentActor() actor: Actor,
    @Query() query: WholeAuditQuery,
  ): Promise<Page<AuditEntryView>> {
    const { workspace: id, key_id: actorKeyId } = query;
    const workspace =
      id === undefined ? undefined : await this.database.fork().findOne(Workspace, { id });
    if (workspace === null) return { data: [], next_cursor: null };
    return this.read(actor, query, given({ workspaceUid: workspace?.uid, actorKeyId }));
  }

  private async read(
    reader: Actor,
    query: AuditQuery,
    where: ObjectQuery<AuditEntry>,
  ): Promise<Page<AuditEntryView>> {
    const [before] = decodeCursor(query.cursor, ['number']) ?? [Number.MAX_SAFE_INTEGER];
    const em = this.database.fork();
    const entries = await em.find(
      AuditEntry,
      {
        ...where,
        ...(!reader.operator && { [raw(hasMoreThanMetadata)]: [] }),
        id: { $lt: before },
        ...given({ action: query.action, targetId: query.target_id }),
      },
      { orderBy: { id: 'desc' }, limit: query.limit + 1 },
    );
    const page = toPage(entries, query.limit, ({ id }) => [id]);
    const partiesOf = await findParties(em, page.data);
    return mapPage(page, (entry) => {
      const view = auditEntryView(entry, partiesOf(entry));
      return reader.operator ? view : forCustomer(view);
    });
  }
}
