import type { WorkspaceUid } from '@hookjet/records';
import type { FieldChange, User } from '@hookjet/storage';
import { Flag, given, Id, Text, Time, TrimmedText } from '../../http';
import { type Audited, changesBetween } from '../audit/field-changes';

const optional = true;
const nullable = true;

/** One bare address: it goes into mail as a recipient, and must not bring others with it. */
const ADDRESS = {
  test: /^([^\s\p{Cc}\p{Bidi_C}@<>,;:"()]+@[^\s\p{Cc}\p{Bidi_C}@<>,;:"()]+)?$/u,
  message: 'must be one email address',
};

export class UserPath {
  @Text() ws!: string;
  @Id({ description: 'Your own id for the user, as events name it' }) user!: string;
}

export class UserSettings {
  @Text({ optional, nullable, max: 255 }) name?: string | null;
  @TrimmedText({ optional, nullable, max: 254, pattern: ADDRESS }) email?: string | null;
  @Flag({ optional, description: 'By default, false' }) admin?: boolean;
  @Flag({ optional, description: 'By default, true' }) active?: boolean;
}

export class UserView {
  @Text() id!: string;
  @Text({ nullable }) name!: string | null;
  @Text({ nullable }) email!: string | null;
  @Flag() admin!: boolean;
  @Flag() active!: boolean;
  @Time() created_at!: Date;
  @Time() updated_at!: Date;
}

export function userColumns({ name, email, admin, active }: UserSettings): Partial<User> {
  const pruned = active === undefined ? undefined : false;
  return given({ name, email: email === '' ? null : email, admin, active, pruned });
}

export function newUser(workspaceUid: WorkspaceUid, id: string, input: UserSettings): User {
  const now = new Date();
  const defaults = { name: null, email: null, admin: false, active: true, pruned: false };
  return { workspaceUid, id, ...defaults, ...userColumns(input), createdAt: now, updatedAt: now };
}

export function userView({ id, name, email, admin, active, createdAt, updatedAt }: User): UserView {
  return { id, name, email, admin, active, created_at: createdAt, updated_at: updatedAt };
}

export function userChanges(before: User, after: User): FieldChange[] {
  const audited = ({ name, email, admin, active }: User): Audited => ({
    name: name || null,
    email,
    admin,
    active,
  });
  return changesBetween(audited(before), audited(after));
}
