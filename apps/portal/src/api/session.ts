import { createContext, useContext } from 'react';
import type { Scope } from './endpoint';

export interface Branding {
  readonly name: string;
  readonly logo_url: string | null;
  readonly color: string;
}

/** The parts of the workspace's profile that change what the page offers or says. */
export interface Rules {
  readonly admins_only: boolean;
  readonly default_scope: Scope;
  readonly require_name: boolean;
  readonly max_name_length: number;
  readonly require_event_types: readonly Scope[];
  readonly https_only: boolean;
  readonly verify_url: boolean;
  readonly rate_limit: number | null;
  readonly reveal_secret: boolean;
  readonly rotation_overlap_ms: number;
  readonly timeout_ms: number;
  readonly retry_delays_ms: readonly number[];
  readonly retry_repeats_last: boolean;
  readonly give_up_after_ms: number | null;
  readonly log_retention_ms: number;
}

export interface Session {
  readonly workspace: { readonly id: string; readonly name: string };
  readonly user: { readonly id: string; readonly name: string; readonly admin: boolean };
  readonly read_only: boolean;
  readonly branding: Branding;
  readonly rules: Rules;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('Only pages inside the shell have a session');
  return session;
}
