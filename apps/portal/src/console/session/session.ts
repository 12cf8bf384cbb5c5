import type { Route } from '@hookjet/api-types';
import { createContext, useContext } from 'react';
import type { ConsoleSession } from './signing-in';

export type Role = ConsoleSession['role'];

export const ROLES: Readonly<Record<Role, { readonly label: string; readonly text: string }>> = {
  viewer: { label: 'Viewer', text: 'Reads everything but secrets, bodies and replies.' },
  support: {
    label: 'Support',
    text: 'Reads everything but secrets, and may test, retry, redeliver and recover.',
  },
  provisioner: {
    label: 'Provisioner',
    text: 'Manages workspaces, their users, their keys and portal links.',
  },
  admin: { label: 'Admin', text: 'May do everything, including making keys and publishing.' },
};

export interface Operator extends ConsoleSession {
  /** The provider's name. */
  readonly provider: string;
  /** The API decides; this only keeps the page from offering what it would refuse. */
  readonly may: (route: Route) => boolean;
  /** For the few rules that are finer than a route. */
  readonly has: (right: 'read_content' | 'provision' | 'administer') => boolean;
}

export const operatorOf = (session: ConsoleSession, provider: string): Operator => ({
  ...session,
  provider,
  may: (route) => session.routes.includes(route),
  has: (right) => session.rights.includes(right),
});

export const OperatorContext = createContext<Operator | null>(null);

export function useOperator(): Operator {
  const operator = useContext(OperatorContext);
  if (!operator) throw new Error('Only the pages behind the sign-in have an operator');
  return operator;
}
