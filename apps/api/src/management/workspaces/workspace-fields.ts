import { newUid, type WorkspaceUid } from '@hookjet/records';
import { externalIdOf, type FieldChange, suspensionAfter, type Workspace } from '@hookjet/storage';
import {
  Choice,
  Field,
  type FieldOptions,
  Flag,
  given,
  Id,
  Metadata,
  MetadataFilter,
  type MetadataMap,
  PageQuery,
  Problem,
  Rate,
  Text,
  TextMap,
  Time,
  Whole,
} from '../../http';
import { type Audited, changesBetween } from '../audit/field-changes';
import { metadataFields } from '../audit/metadata-fields';

const optional = true;
const nullable = true;
const LIMIT = { optional, nullable, max: 1_000_000 };

type DisabledReason = Workspace['webhooksDisabledReason'];
const DISABLED_REASONS: DisabledReason[] = ['manual', 'not_included'];

function checkExternalId(value: unknown): string | undefined {
  if (typeof value === 'string' && value.length <= 255) return undefined;
  if (typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return undefined;
  return 'must be a string of at most 255 characters, or a number below 2^53';
}

const ExternalId = (options: FieldOptions = {}): PropertyDecorator =>
  Field({ oneOf: [{ type: 'string', nullable: true }, { type: 'number' }] }, checkExternalId, {
    ...options,
    nullable: true,
    description: 'Your own id for it, for envelopes that carry one',
  });

export class WorkspacePath {
  @Id({ description: 'The id of the workspace' }) ws!: string;
}

export class WorkspaceSettings {
  @Text({ optional, min: 1, max: 255, description: 'By default, its id' }) name?: string;
  @Text({ optional, max: 128, description: 'By default, `standard`' }) profile?: string;
  @ExternalId({ optional }) external_id?: string | number | null;
  @Flag({ optional, description: 'By default, true' }) webhooks_enabled?: boolean;

  @Choice(DISABLED_REASONS, {
    optional,
    nullable,
    description: 'Goes with `"webhooks_enabled": false`. By default, `manual`',
  })
  webhooks_disabled_reason?: DisabledReason | null;

  @Flag({ optional, description: 'By default, true' }) workspace_scope_enabled?: boolean;

  @Whole({
    ...LIMIT,
    min: 1,
    description: "Events a second, in bursts of up to ten seconds' worth",
  })
  ingest_limit?: number | null;

  @Rate({ ...LIMIT, description: 'Requests a second, over all its endpoints' })
  rate_limit?: number | null;

  @Flag({ optional, description: 'Its events are accepted, and their deliveries wait' })
  suspended?: boolean;

  @Metadata({ description: 'Your own strings, by name, which its users never see. Replaced whole' })
  metadata?: MetadataMap | null;
}

export class WorkspaceQuery extends PageQuery {
  @MetadataFilter() metadata?: MetadataMap;
}

export class PutWorkspace extends WorkspaceSettings {
  @Flag({ optional, description: 'Change the profile although there are endpoints' })
  force?: boolean;
}

export class PutWorkspaceQuery {
  @Choice(['true', 'false'], { optional, description: 'The same as in the body' }) force?: string;
}

export class WorkspaceView {
  @Text() id!: string;
  @Text() name!: string;
  @Text() profile!: string;
  @ExternalId() external_id!: string | number | null;
  @Flag() webhooks_enabled!: boolean;
  @Choice(DISABLED_REASONS, { nullable }) webhooks_disabled_reason!: DisabledReason | null;
  @Flag() workspace_scope_enabled!: boolean;
  @Whole({ nullable }) ingest_limit!: number | null;
  @Rate({ nullable }) rate_limit!: number | null;
  @Flag() suspended!: boolean;
  @TextMap() metadata!: MetadataMap;
  @Time() created_at!: Date;
  @Time() updated_at!: Date;
}

function workspaceColumns(input: WorkspaceSettings): Partial<Workspace> {
  const { webhooks_enabled: enabled, webhooks_disabled_reason: reason } = input;
  if (reason && enabled !== false)
    throw Problem.field('webhooks_disabled_reason', 'needs "webhooks_enabled": false beside it');
  return given({
    name: input.name,
    profile: input.profile,
    externalIdJson: input.external_id === null ? null : JSON.stringify(input.external_id),
    webhooksEnabled: enabled,
    webhooksDisabledReason: enabled || reason === null ? 'manual' : reason,
    workspaceScopeEnabled: input.workspace_scope_enabled,
    ingestLimit: input.ingest_limit,
    rateLimit: input.rate_limit,
    metadata: input.metadata === null ? {} : input.metadata,
  });
}

export function newWorkspace(id: string, input: WorkspaceSettings): Workspace {
  const now = new Date();
  return {
    uid: newUid<WorkspaceUid>(),
    id,
    name: id,
    profile: 'standard',
    externalIdJson: null,
    webhooksEnabled: true,
    webhooksDisabledReason: 'manual',
    workspaceScopeEnabled: true,
    ingestLimit: null,
    rateLimit: null,
    suspended: input.suspended ?? false,
    resumedAt: 0,
    metadata: {},
    createdAt: now,
    updatedAt: now,
    ...workspaceColumns(input),
  };
}

export function changedWorkspace(before: Workspace, input: WorkspaceSettings): Workspace {
  const suspension = suspensionAfter(before, input.suspended);
  return { ...before, ...workspaceColumns(input), ...suspension, updatedAt: new Date() };
}

export function workspaceView(workspace: Workspace): WorkspaceView {
  return {
    id: workspace.id,
    name: workspace.name,
    profile: workspace.profile,
    external_id: externalIdOf(workspace),
    webhooks_enabled: workspace.webhooksEnabled,
    webhooks_disabled_reason: workspace.webhooksEnabled ? null : workspace.webhooksDisabledReason,
    workspace_scope_enabled: workspace.workspaceScopeEnabled,
    ingest_limit: workspace.ingestLimit,
    rate_limit: workspace.rateLimit,
    suspended: workspace.suspended,
    metadata: workspace.metadata,
    created_at: workspace.createdAt,
    updated_at: workspace.updatedAt,
  };
}

export function workspaceChanges(before: Workspace, after: Workspace): FieldChange[] {
  const audited = (workspace: Workspace): Audited => ({
    ...workspaceView(workspace),
    metadata: null,
    ...metadataFields(workspace.metadata),
    created_at: null,
    updated_at: null,
  });
  return changesBetween(audited(before), audited(after));
}
