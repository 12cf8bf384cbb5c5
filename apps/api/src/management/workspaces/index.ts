export { lockedWorkspace } from './workspaces.service';
export { newUser, UserSettings } from './user-fields';
export { newWorkspace, WorkspaceSettings } from './workspace-fields';
