import type { WorkspaceUid } from '@hookjet/records';
import type { FieldChange, User, Workspace } from '@hookjet/storage';
import {
  changedWorkspace,
  newUser,
  newWorkspace,
  userChanges,
  userColumns,
  workspaceChanges,
} from '../management';
import type { DeclaredUser, DeclaredWorkspace, Difference } from './apply-fields';

/** What is to become of one row. With no `before` it is new. */
export interface Step<Row> {
  readonly before?: Row;
  readonly after: Row;
  readonly changes: FieldChange[];
}

/** A workspace, and those of its users that differ. */
export interface AccountPlan extends Step<Workspace> {
  readonly users: Step<User>[];
}

export interface Account {
  readonly workspace: Workspace;
  readonly users: Map<string, User>;
}

export const differs = ({ before, changes }: Step<object>): boolean =>
  !before || changes.length > 0;

function changeUser(before: User, columns: Partial<User>): Step<User> {
  const after = { ...before, ...columns, updatedAt: new Date() };
  return { before, after, changes: userChanges(before, after) };
}

function planUser(uid: WorkspaceUid, input: DeclaredUser, before: User | undefined): Step<User> {
  if (before) {
    // Someone whom a person deactivated stays so, unless the file says otherwise.
    const active = input.active ?? (before.pruned || undefined);
    return changeUser(before, userColumns({ ...input, active }));
  }
  const after = newUser(uid, input.id, input);
  return { after, changes: userChanges(newUser(uid, input.id, {}), after) };
}

function planUsers(
  uid: WorkspaceUid,
  inputs: readonly DeclaredUser[],
  stored: ReadonlyMap<string, User>,
  prune: boolean,
): Step<User>[] {
  const listed = new Set(inputs.map(({ id }) => id));
  const absent = prune ? [...stored.values()].filter(({ id }) => !listed.has(id)) : [];
  return [
    ...inputs.map((input) => planUser(uid, input, stored.get(input.id))),
    ...absent.map((user) => changeUser(user, { active: false, pruned: true })),
  ].filter(differs);
}

/** A field that the input leaves out keeps its value, and so do all users if it has no `users`. */
export function planAccount(
  input: DeclaredWorkspace,
  stored: Account | undefined,
  prune: boolean,
  newUid?: WorkspaceUid,
): AccountPlan {
  const before = stored?.workspace;
  const after = before ? changedWorkspace(before, input) : newWorkspace(input.id, input);
  if (!before && newUid) after.uid = newUid;
  const changes = workspaceChanges(before ?? newWorkspace(input.id, {}), after);
  const users = input.users
    ? planUsers(after.uid, input.users, stored?.users ?? new Map(), prune)
    : [];
  return { before, after, changes, users };
}

export function differencesOf(plan: AccountPlan): Difference[] {
  const { id } = plan.after;
  const actionOf = ({ before }: Step<object>): Difference['action'] =>
    before ? 'update' : 'create';
  const users = plan.users.map((step): Difference => ({
    kind: 'user',
    id: step.after.id,
    workspace: id,
    action: step.after.pruned ? 'deactivate' : actionOf(step),
    changes: step.changes,
  }));
  if (!differs(plan)) return users;
  return [{ kind: 'workspace', id, action: actionOf(plan), changes: plan.changes }, ...users];
}
