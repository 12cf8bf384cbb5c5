import { obtainNatsRelease, type NatsRelease, type Program } from '../../apps/cli/src/servers';
import { search } from './server';

const RELEASES = {
  /** Too old for Hookjet. Data directories that it made must still open. */
  old: { version: '2.9.10', suite: 'bookworm' },
  current: { version: '2.15.1', suite: 'sid' },
} satisfies Record<string, NatsRelease>;

export type ReleaseName = keyof typeof RELEASES;

/** A nats-server other than the one that `up` would choose. It is fetched the first time. */
export function natsRelease(name: ReleaseName): Promise<Program> {
  return obtainNatsRelease(search, RELEASES[name]);
}
