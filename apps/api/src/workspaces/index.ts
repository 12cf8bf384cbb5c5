export { lockedWorkspace } from './locked-workspace';
export { newUser, UserSettings } from './user-fields';
export { newWorkspace, WorkspaceSettings } from './workspace-fields';
export { WorkspacesModule } from './workspaces.module';
