import { ApiError } from '../../api/api-error';
import { useRules, useWorkspaceRequest } from '../../api/hooks';
import type { Endpoint, SigningKey } from '../../api/types';
import { showSecret } from '../../ui/secret-dialog';
import { toast } from '../../ui/toast';
import { nameOf } from '../endpoint';

export interface NewKeys {
  readonly show: (title: string, endpoint: Endpoint, key: SigningKey) => void;
  /** One from a try whose answer was lost may have been replaced since, or its endpoint deleted. */
  readonly standingOf: (
    endpoint: Endpoint,
    key: SigningKey,
  ) => Promise<'current' | 'replaced' | 'gone'>;
}

const valueOf = ({ secret, public_key }: SigningKey): string => secret ?? public_key ?? '';

/** For the secret or public key that creation and rotation answer with. */
export function useNewKeys(): NewKeys {
  const rules = useRules();
  const send = useWorkspaceRequest();
  return {
    show(title, endpoint, key) {
      if (!valueOf(key))
        return toast(`${title}. Its secret has been rotated since you first tried.`);
      const label = key.secret ? 'Signing secret' : 'Public key';
      showSecret({
        title,
        text: `Give your server this ${label.toLowerCase()}, so that it can verify each request to ${nameOf(endpoint)}.`,
        label,
        value: valueOf(key),
        once: Boolean(key.secret) && !rules.reveal_secret,
      });
    },
    async standingOf({ id }, key) {
      try {
        const { data } = await send('GET /v1/workspaces/{ws}/endpoints/{id}/secrets', {
          path: { id },
        });
        const isCurrent = valueOf(key)
          .replace(/=+$/, '')
          .endsWith(data[0]?.ending ?? '');
        return isCurrent ? 'current' : 'replaced';
      } catch (error) {
        if (error instanceof ApiError && error.status === 404) return 'gone';
        throw error;
      }
    },
  };
}
