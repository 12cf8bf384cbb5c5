import { Transform } from 'class-transformer';
import { AnyObject, Choice, Flag, Id, NestedList, Text } from '../http';
import { AuditChange, UserSettings, WorkspaceSettings } from '../management';
import { PutSource } from '../sources';

const optional = true;
const LIST = { optional, nullClears: true };

/** The engine waits for a workspace while it is being changed, so one call stays small. */
const MAX_WORKSPACES = 500;
const MAX_SOURCES = 1000;

const KINDS = ['profile', 'source', 'workspace', 'user'] as const;
const ACTIONS = ['create', 'update', 'deactivate'] as const;

export class DeclaredUser extends UserSettings {
  @Id() id!: string;

  /** A column that turns null must not leave someone an admin. */
  @Flag({ optional, nullable: true, description: 'Null is false' })
  @Transform(({ value }: { value: unknown }) => (value === null ? false : value))
  override admin?: boolean;
}

export class DeclaredWorkspace extends WorkspaceSettings {
  @Id() id!: string;
  @NestedList(DeclaredUser, LIST) users?: DeclaredUser[];
}

export class DeclaredSource extends PutSource {
  @Text() name!: string;
}

export class ApplyRequest {
  @AnyObject({ optional, description: 'By their names, each as its `PUT` takes it' })
  profiles?: object;

  @NestedList(DeclaredSource, { ...LIST, maxItems: MAX_SOURCES }) sources?: DeclaredSource[];
  @NestedList(DeclaredWorkspace, { ...LIST, maxItems: MAX_WORKSPACES })
  workspaces?: DeclaredWorkspace[];

  @Flag({ optional, description: 'Check and compare, but change nothing' }) dry_run?: boolean;
  @Flag({ optional, description: "Deactivate the users that a workspace's `users` lack" })
  prune?: boolean;
  @Flag({ optional, description: 'As on the `PUT` of a profile or a workspace' }) force?: boolean;
}

export class Difference {
  @Choice(KINDS) kind!: (typeof KINDS)[number];
  @Text({ description: 'Or the name of a profile or a source' }) id!: string;
  @Text({ optional, description: "A user's" }) workspace?: string;
  @Choice(ACTIONS) action!: (typeof ACTIONS)[number];
  @NestedList(AuditChange, { description: 'As the audit log has them' }) changes!: AuditChange[];
}

export class ApplyReport {
  @Flag() dry_run!: boolean;
  @NestedList(Difference, { description: 'What is as it should be has none' })
  differences!: Difference[];
}
