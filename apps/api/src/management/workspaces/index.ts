export { Departures } from './departures';
export { lockedWorkspace } from './workspaces.service';
export { newUser, userChanges, userColumns, UserSettings } from './user-fields';
export {
  changedWorkspace,
  newWorkspace,
  workspaceChanges,
  WorkspaceSettings,
} from './workspace-fields';
