import { Injectable } from '@nestjs/common';
import { Directory } from '@hookjet/directory';
import { Refusal } from '@hookjet/payload';
import { hashToken } from '@hookjet/secrets';
import { Settings } from '@hookjet/settings';
import { KeyUses } from './key-uses';
import type { Refused } from './result';

export interface Producer {
  readonly tokenHash: string;
  /** The operator key has none. */
  readonly keyId?: string;
  /** The ids of the workspaces that it may publish to; null for all. */
  readonly workspaces: ReadonlySet<string> | null;
}

/** Gives a header's value by its lower-case name, whatever the transport. */
export type HeaderReader = (name: string) => string | undefined;

const NO_KEY = new Refusal('UNAUTHORIZED', 'Send a key in "Authorization: Bearer" or "X-API-Key"');
const WRONG_KEY = new Refusal(
  'UNAUTHORIZED',
  'The key is neither a producer key nor the operator key',
);
const ON_BEHALF = new Refusal(
  'UNAUTHORIZED',
  'Events cannot be published on behalf of a user: leave out "X-On-Behalf-Of"',
);

@Injectable()
export class Producers {
  private readonly operatorHash: string | undefined;

  constructor(
    settings: Settings,
    private readonly directory: Directory,
    private readonly uses: KeyUses,
  ) {
    this.operatorHash = settings.operatorKey && hashToken(settings.operatorKey);
  }

  async identify(header: HeaderReader): Promise<Producer | Refused> {
    const token = (
      header('authorization')?.replace(/^\s*bearer\s+/i, '') ?? header('x-api-key')
    )?.trim();
    if (!token) return NO_KEY;
    if (header('x-on-behalf-of') !== undefined) return ON_BEHALF;
    // Hashes are compared, so the time that it takes says nothing about the key.
    const tokenHash = hashToken(token);
    if (tokenHash === this.operatorHash) return { tokenHash, workspaces: null };
    const key = await this.directory.producerKey(tokenHash);
    if (!key) return WRONG_KEY;
    this.uses.note(key.id);
    return { tokenHash, keyId: key.id, workspaces: key.workspaces };
  }
}
