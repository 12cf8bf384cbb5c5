import type { Rules, SigningKey } from '../../api/types';
import { showSecret } from '../../ui/secret-dialog';

export function showNewKey(title: string, { secret, public_key }: SigningKey, rules: Rules): void {
  const label = secret ? 'Signing secret' : 'Public key';
  showSecret({
    title,
    text: `Give your server this ${label.toLowerCase()}, so that it can verify each request.`,
    label,
    value: secret ?? public_key ?? '',
    once: Boolean(secret) && !rules.reveal_secret,
  });
}
