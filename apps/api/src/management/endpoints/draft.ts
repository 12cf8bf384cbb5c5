import type { Change, EndpointSecrets } from '@hookjet/directory';
import type { Profile } from '@hookjet/profiles';
import { type EndpointUid, newUid, type WorkspaceUid } from '@hookjet/records';
import { Keyring } from '@hookjet/secrets';
import { checkSecret, newSecret, type SigningKeys, trimSecret } from '@hookjet/signing';
import type { Endpoint } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { Problem } from '../../http';
import { EndpointChecks } from './endpoint-checks';
import type { CreateEndpoint } from './endpoint-input';
import type { SubscriptionOptions } from './event-type-rules';
import { secretColumns } from './sealing';

export type Ownership = Pick<Endpoint, 'scope' | 'userId' | 'keyId'>;
type Enabling = Pick<Endpoint, 'enabledSequence' | 'enabledTime' | 'enabledRevision'>;

/** An endpoint that has passed its own checks, and lacks only its place in a workspace. */
export interface Draft {
  readonly columns: Omit<
    Endpoint,
    'id' | 'workspaceUid' | 'createdSequence' | 'createdTime' | keyof Enabling
  >;
  readonly secrets: EndpointSecrets;
}

export function enabledAt({ position, revision }: Change): Enabling {
  return {
    enabledSequence: position.sequence,
    enabledTime: position.time,
    enabledRevision: revision,
  };
}

export function endpointFrom(
  { columns }: Draft,
  workspaceUid: WorkspaceUid,
  id: string,
  change: Change,
): Endpoint {
  const { sequence: createdSequence, time: createdTime } = change.position;
  return { ...columns, workspaceUid, id, createdSequence, createdTime, ...enabledAt(change) };
}

function signingKeysOf(input: CreateEndpoint, profile: Profile): SigningKeys {
  const { signature: algorithm = 'hmac', previous_secret_expires_at: expiry } = input;
  const [secret, previous] = (['secret', 'previous_secret'] as const).map((field) => {
    const text = input[field];
    if (typeof text !== 'string') return undefined;
    const kept = trimSecret(profile, algorithm, text);
    const fault = checkSecret(profile, algorithm, kept);
    if (fault !== undefined) throw Problem.field(field, fault, 'INVALID_SECRET');
    return kept;
  });
  if (expiry && !previous) throw Problem.field('previous_secret', 'is required with its expiry');
  const expiresAt = expiry?.getTime() ?? Date.now() + profile.rotationOverlap;
  return {
    algorithm,
    secret: secret ?? newSecret(profile, algorithm),
    previous: previous ? [{ secret: previous, expiresAt }] : [],
  };
}

@Injectable()
export class Drafter {
  constructor(
    private readonly checks: EndpointChecks,
    private readonly keyring: Keyring,
  ) {}

  async draft(
    input: CreateEndpoint,
    profile: Profile,
    ownership: Ownership,
    options: SubscriptionOptions = {},
  ): Promise<Draft> {
    const { status = 'active', name = null, event_types = [] } = input;
    if (status === 'active' && input.disabled_reason) {
      throw Problem.field('disabled_reason', 'needs the status "disabled"');
    }
    const settings = await this.checks.settings(
      { ...input, name, event_types },
      profile,
      ownership.scope,
      options,
    );
    const secrets = {
      signing: signingKeysOf(input, profile),
      credentials: this.checks.credentials(input, undefined, profile),
    };
    await this.checks.tokenUrl(input, profile);

    const uid = newUid<EndpointUid>();
    const now = new Date();
    const columns: Draft['columns'] = {
      uid,
      url: input.url,
      name: null,
      description: '',
      eventTypes: [],
      filter: null,
      ordered: false,
      rateLimit: null,
      metadata: {},
      profile: null,
      ...settings,
      ...ownership,
      creatorDeleted: false,
      ...secretColumns(this.keyring, uid, secrets),
      status,
      disabledReason: status === 'active' ? null : (input.disabled_reason ?? 'manual'),
      suspended: input.suspended ?? false,
      resumedAt: 0,
      imported: input.id !== undefined,
      createdAt: input.created_at ?? now,
      updatedAt: now,
    };
    return { columns, secrets };
  }
}
