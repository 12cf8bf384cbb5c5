import { useSession } from '../api/session';
import type { Endpoint } from '../api/types';

/** The API decides; this only keeps the page from offering what it would refuse. */
export function useMayChange(endpoint: Endpoint | undefined): boolean {
  const { user, read_only } = useSession();
  if (read_only) return false;
  return endpoint?.scope === 'workspace' ? user.admin : endpoint?.user_id === user.id;
}
