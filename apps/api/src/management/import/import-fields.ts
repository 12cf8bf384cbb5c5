import { CreateEndpoint } from '../endpoints';
import { Flag, Id, Nested, NestedList, Whole } from '../../http';
import { CreateKey } from '../keys';
import { UserSettings, WorkspaceSettings } from '../workspaces';

const optional = true;

/** The engine waits for a workspace while it is being changed, so one call stays small. */
const MAX_WORKSPACES = 500;

export class ImportedUser extends UserSettings {
  @Id() id!: string;
}

export class ImportedWorkspace extends WorkspaceSettings {
  @Id() id!: string;
  @NestedList(ImportedUser, { optional }) users?: ImportedUser[];
  @NestedList(CreateKey, { optional, description: 'Each needs `token` or `token_sha256`' })
  keys?: CreateKey[];
  @NestedList(CreateEndpoint, { optional, description: 'Each needs `id` and `secret`' })
  endpoints?: CreateEndpoint[];
}

export class ImportRequest {
  @NestedList(ImportedWorkspace, { maxItems: MAX_WORKSPACES }) workspaces!: ImportedWorkspace[];
  @Flag({ optional, description: 'Check and count, but change nothing' }) dry_run?: boolean;

  @Flag({
    optional,
    description: 'Create again what an earlier import brought and was deleted since',
  })
  restore_deleted?: boolean;
}

export class ImportCount {
  @Whole() created!: number;
  @Whole({ description: 'There already, and left as they are' }) existing!: number;

  @Whole({ optional, description: 'Deleted since an earlier import, and left so. Absent for none' })
  deleted?: number;
}

export class ImportReport {
  @Flag() dry_run!: boolean;
  @Nested(ImportCount) workspaces!: ImportCount;
  @Nested(ImportCount) users!: ImportCount;
  @Nested(ImportCount) keys!: ImportCount;
  @Nested(ImportCount) endpoints!: ImportCount;
}
