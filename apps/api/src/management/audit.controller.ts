import { type ActorType, AuditEntry, Database } from '@hookjet/storage';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../access';
import {
  ApiPage,
  Choice,
  decodeCursor,
  given,
  Id,
  mapPage,
  Nested,
  Operation,
  type Page,
  PageQuery,
  Text,
  TextList,
  Time,
  toPage,
  Whole,
} from '../http';
import { STATUSES } from './endpoints/endpoint-input';

const optional = true;

class AuditQuery extends PageQuery {
  @Text({ max: 128, optional: true }) action?: string;
  @Id({ optional: true }) target_id?: string;
}

class AuditActor {
  @Choice(['operator', 'key', 'portal', 'system']) type!: ActorType;
  @Text({ nullable: true }) user_id!: string | null;
  @Text({ nullable: true }) key_id!: string | null;
}

/** Which are present depends on the action. */
class AuditDetails {
  @Text({ optional, description: "The origin of the endpoint's URL" }) url?: string;
  @TextList({ optional, description: 'The fields that the change or the selection gave' })
  fields?: string[];
  @Choice(STATUSES, { optional }) status?: string;
  @Text({ optional, description: 'Why it was turned off, or how its creator left' })
  reason?: string;
  @Text({ optional, description: 'As the rotation asked for it' }) overlap?: string;
  @Whole({ optional, description: 'How many a job acted on' }) events?: number;
  @Text({ optional }) user_id?: string;
  @Text({ optional, description: 'The admin who acted on behalf of the user' })
  acting_admin?: string;
}

class AuditEntryView {
  @Text() id!: string;
  @Text({ example: 'endpoint.updated' }) action!: string;
  @Nested(AuditActor) actor!: AuditActor;
  @Text({ description: 'The id of the endpoint, key, user, workspace or job' }) target_id!: string;
  @Nested(AuditDetails) details!: AuditDetails;
  @Time() created_at!: Date;
}

const viewOf = (entry: AuditEntry): AuditEntryView => ({
  id: String(entry.id),
  action: entry.action,
  actor: { type: entry.actorType, user_id: entry.actorUserId, key_id: entry.actorKeyId },
  target_id: entry.targetId,
  details: entry.details,
  created_at: entry.createdAt,
});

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
    const entries = await this.database.fork().find(
      AuditEntry,
      {
        workspaceUid: caller.workspace.uid,
        id: { $lt: before },
        ...given({ action: query.action, targetId: query.target_id }),
      },
      { orderBy: { id: 'desc' }, limit: query.limit + 1 },
    );
    return mapPage(
      toPage(entries, query.limit, ({ id }) => [id]),
      viewOf,
    );
  }
}
