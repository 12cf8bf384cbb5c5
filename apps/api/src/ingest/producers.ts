import { Injectable } from '@nestjs/common';
import { Directory } from '@hookjet/directory';
import { Refusal } from '@hookjet/payload';
import { hashToken } from '@hookjet/secrets';
import {
  type HeaderReader,
  KeyUses,
  may,
  type Operator,
  OPERATOR_KEY_PREFIX,
  Operators,
  whyRoleMayNot,
} from '../access';
import { Problem } from '../http';
import type { Refused } from './result';

export interface Producer {
  readonly tokenHash: string;
  /** The root key has none. */
  readonly keyId?: string;
  /** The ids of the workspaces that it may publish to; null for all. */
  readonly workspaces: ReadonlySet<string> | null;
}

const NO_KEY = new Refusal('UNAUTHORIZED', 'Send a key in "Authorization: Bearer" or "X-API-Key"');
const WRONG_KEY = new Refusal(
  'UNAUTHORIZED',
  'The key is neither a producer key nor an operator key',
);
const ON_BEHALF = new Refusal(
  'UNAUTHORIZED',
  'Events cannot be published on behalf of a user: leave out "X-On-Behalf-Of"',
);

function asProducer(operator: Operator): Producer | Refused {
  if (!may(operator, 'administer'))
    return new Refusal('ROLE_REQUIRED', whyRoleMayNot(operator, 'administer', 'Publishing'));
  return { tokenHash: operator.keyHash, keyId: operator.key?.id, workspaces: null };
}

@Injectable()
export class Producers {
  constructor(
    private readonly operators: Operators,
    private readonly directory: Directory,
    private readonly uses: KeyUses,
  ) {}

  async identify(header: HeaderReader): Promise<Producer | Refused> {
    const token = (
      header('authorization')?.replace(/^\s*bearer\s+/i, '') ?? header('x-api-key')
    )?.trim();
    if (header('x-on-behalf-of') !== undefined) return ON_BEHALF;
    if (!token) return this.identifyConsole(header);
    const tokenHash = hashToken(token);
    const operator =
      this.operators.peek(tokenHash) ??
      (token.startsWith(OPERATOR_KEY_PREFIX) && (await this.operators.withHash(tokenHash)));
    if (operator) return asProducer(operator);
    const key = await this.directory.producerKey(tokenHash);
    if (!key) return WRONG_KEY;
    this.uses.note(key.id);
    return { tokenHash, keyId: key.id, workspaces: key.workspaces };
  }

  private async identifyConsole(header: HeaderReader): Promise<Producer | Refused> {
    try {
      const operator = await this.operators.ofCookie(header, true);
      return operator ? asProducer(operator) : NO_KEY;
    } catch (error) {
      if (error instanceof Problem) return new Refusal('UNAUTHORIZED', error.detail);
      throw error;
    }
  }
}
