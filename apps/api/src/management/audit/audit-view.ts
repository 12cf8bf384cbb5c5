import type { ActorType, AuditEntry, AuditValue } from '@hookjet/storage';
import { Choice, Field, Flag, Nested, NestedList, Text, TextList, Time, Whole } from '../../http';
import { STATUSES } from '../endpoints/endpoint-input';
import { isMetadataField } from './metadata-fields';
import { type Parties, PARTY_TYPES, type PartyType } from './parties';

const optional = true;
const nullable = true;

const VALUE = {
  oneOf: [
    { type: 'string', nullable },
    { type: 'number' },
    { type: 'boolean' },
    { type: 'array', items: { type: 'string' } },
  ],
};
const Value = (): PropertyDecorator =>
  Field(VALUE, () => undefined, { description: '`********` stands for one that is not shown' });

class AuditActor {
  @Choice(['operator', 'key', 'portal', 'system']) type!: ActorType;
  @Text({ nullable, description: 'The user whose rights were used' }) user_id!: string | null;
  @Text({ nullable }) key_id!: string | null;
}

class AuditParty {
  @Choice(PARTY_TYPES) type!: PartyType;
  @Text() id!: string;
  @Text({ nullable, description: 'Its present name, or its last' }) name!: string | null;
  @Flag() deleted!: boolean;
}

export class AuditChange {
  @Text({ example: 'rate_limit' }) field!: string;
  @Value() from!: AuditValue;
  @Value() to!: AuditValue;
  @Flag({ optional, description: 'The values were long, and are cut to where they differ' })
  shortened?: boolean;
}

/** Which are present depends on the action. */
class AuditDetails {
  @Text({ optional, description: "The origin of the endpoint's URL" }) url?: string;
  @TextList({ optional, description: 'The fields that the change or the selection gave' })
  fields?: string[];
  @Choice(STATUSES, { optional }) status?: string;
  @Flag({ optional }) suspended?: boolean;
  @Text({ optional, description: 'Why it was turned off, or how its creator left' })
  reason?: string;
  @Text({ optional, description: 'As the rotation asked for it' }) overlap?: string;
  @Time({ optional, description: 'When the replaced secret was to stop signing' })
  previous_secret_expires_at?: string;
  @TextList({ optional, description: 'The secrets that were revoked' }) secret_ids?: string[];
  @Text({ optional, nullable, description: 'Of what was deleted' }) name?: string | null;
  @Text({ optional, description: 'Of the job that was cancelled' }) kind?: string;
  @Text({ optional, description: 'That the job is about' }) endpoint_id?: string;
  @Whole({ optional, description: 'How many a job acted on' }) events?: number;
  @Whole({ optional, description: 'How many an import added' }) users?: number;
  @Whole({ optional, description: 'How many an import added' }) keys?: number;
  @Whole({ optional, description: 'How many an import added' }) endpoints?: number;
  @Whole({ optional, description: 'How many refusals, messages or secrets' }) count?: number;
  @Flag({ optional, description: 'Of the portal link' }) read_only?: boolean;
  @Whole({ optional, description: 'How many `changes` of a profile are not listed' })
  more_changes?: number;
  @Text({ optional }) user_id?: string;
  @Text({ optional, description: 'The admin who acted on behalf of the user' })
  acting_admin?: string;
}

export class AuditEntryView {
  @Text() id!: string;
  @Text({ nullable, description: "Its id. Null for the installation's entries" })
  workspace!: string | null;
  @Text({ example: 'endpoint.updated' }) action!: string;
  @Nested(AuditActor) actor!: AuditActor;

  @Nested(AuditParty, { nullable, description: 'Who did it. Null for the operator and the system' })
  by!: AuditParty | null;

  @Nested(AuditParty, { nullable, description: 'For whom an admin or the operator acted' })
  on_behalf_of!: AuditParty | null;

  @Nested(AuditParty, {
    nullable,
    description: 'The key that it was done with. Only the operator is told of an operator key',
  })
  key!: AuditParty | null;

  @Text({ description: 'The id of what it is about, or the name of a profile or a source' })
  target_id!: string;
  @Nested(AuditParty) target!: AuditParty;

  @Nested(AuditParty, { nullable, description: "The target's owner, or its creator who left" })
  user!: AuditParty | null;

  @NestedList(AuditChange) changes!: AuditChange[];
  @Nested(AuditDetails) details!: AuditDetails;
  @Time() created_at!: Date;
}

export const auditEntryView = (entry: AuditEntry, parties: Parties): AuditEntryView => ({
  id: String(entry.id),
  action: entry.action,
  actor: { type: entry.actorType, user_id: entry.actorUserId, key_id: entry.actorKeyId },
  ...parties,
  target_id: entry.targetId,
  changes: entry.changes ?? [],
  details: entry.details,
  created_at: entry.createdAt,
});

function withoutMetadata(view: AuditEntryView): AuditEntryView {
  const changes = view.changes.filter(({ field }) => !isMetadataField(field));
  const fields = view.details.fields?.filter((field) => !isMetadataField(field));
  return { ...view, changes, details: { ...view.details, fields } };
}

/** Which of the provider's people or programs did something, and a workspace's metadata, are not its customers' business. */
export function forCustomer(whole: AuditEntryView): AuditEntryView {
  const view = whole.target.type === 'workspace' ? withoutMetadata(whole) : whole;
  return view.actor.type === 'operator'
    ? { ...view, actor: { ...view.actor, key_id: null }, key: null }
    : view;
}
