import { type Role, ROLES } from '@hookjet/storage';
import { Problem } from '../http';

/** What an operator key can be allowed, and the roles that are, besides `admin`. */
const HOLDERS = {
  /** Workspaces, their users and their keys. */
  read_accounts: ['provisioner', 'support', 'viewer'],
  /** Everything but secrets and content. */
  read: ['support', 'viewer'],
  /** Events' data, bodies and replies. */
  read_content: ['support'],
  /** Changing workspaces, their users and their keys. */
  provision: ['provisioner'],
  /** Making portal links. Without `provision`, only those that are read-only. */
  open_portal: ['provisioner', 'support'],
  /** Testing, retrying, redelivering and recovering. */
  resend: ['support'],
  /** All the rest, publishing included. */
  administer: [],
} as const satisfies Record<string, readonly Role[]>;

export type Right = keyof typeof HOLDERS;
export const RIGHTS = Object.keys(HOLDERS) as Right[];

interface WithRole {
  readonly role: Role | null;
}

/** A role only narrows, so this is true of a workspace's key or link, which has none. */
export function may({ role }: WithRole, right: Right): boolean {
  const holders: readonly Role[] = HOLDERS[right];
  return role === null || role === 'admin' || holders.includes(role);
}

export const rolesThatMay = (right: Right): Role[] => ROLES.filter((role) => may({ role }, right));

export const whyRoleMayNot = ({ role }: WithRole, right: Right, what = 'This'): string =>
  `${what} needs the role ${rolesThatMay(right).join(' or ')}, and this key has ${role}`;

export function requireRight(actor: WithRole, right: Right, what?: string): void {
  if (may(actor, right)) return;
  throw new Problem(403, 'ROLE_REQUIRED', whyRoleMayNot(actor, right, what), {
    facts: { roles: rolesThatMay(right) },
  });
}
