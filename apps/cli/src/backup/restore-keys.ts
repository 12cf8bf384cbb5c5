import { Keyring } from '@hookjet/secrets';
import type { Settings } from '@hookjet/settings';
import { Failure } from '../failure';
import type { DataDirectory } from '../run/data-directory';
import type { Manifest } from './backup-folder';

/**
 * The keys that the data directory is to get from a backup. It fails if the apps would have a secrets
 * key that opens nothing. Outside servers may well be given theirs only later.
 */
export function keysToRestore(
  settings: Settings,
  data: DataDirectory,
  { keys = {}, secrets_key_ids: needed }: Manifest,
): NonNullable<Manifest['keys']> {
  const isPrivate = settings.databaseUrl === '';
  // With an outside database, the directory's own keys may be all that opens some other one.
  const kept = isPrivate ? { ...data.keys(), ...keys } : { ...keys, ...data.keys() };
  const secretsKey =
    settings.secretsKey ?? (kept.secrets_key ? Buffer.from(kept.secrets_key, 'base64') : undefined);
  const ids = [secretsKey ?? [], settings.previousSecretsKeys]
    .flat()
    .map((key) => new Keyring(key).currentKeyId);
  const opensNothing = needed.length > 0 && !needed.some((id) => ids.includes(id));
  if (opensNothing && (secretsKey ?? isPrivate)) {
    throw new Failure(
      `The backup's secrets need the key that was in use then (its id is ${needed.join(' or ')}). Set HOOKJET_SECRETS_KEY to it`,
    );
  }
  return {
    ...(keys.operator_key && !settings.operatorKey && { operator_key: kept.operator_key }),
    ...(keys.secrets_key && !settings.secretsKey && { secrets_key: kept.secrets_key }),
  };
}
