import { Changes, Directory, openSecrets } from '@hookjet/directory';
import type { Profile } from '@hookjet/profiles';
import { Keyring } from '@hookjet/secrets';
import { sendsOldSignatures } from '@hookjet/signing';
import { auditEndpoint, Database, type Endpoint } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { type Caller, requireKeyring } from '../../access';
import { Problem } from '../../http';
import { EndpointFinder } from './endpoint-finder';
import { type Precondition, type Rotation, touch, type VerificationKey } from './endpoint-view';
import { requireMayHoldSecret } from './permissions';
import { rotated, type RotationRequest } from './rotation';
import { secretColumns, verificationKeyOf } from './sealing';
import { secretsThatSign, type SecretView, withoutSecret } from './secret-list';

/** The switches do not apply here: a secret that has leaked can always be replaced. */
@Injectable()
export class EndpointSecretsService {
  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly changes: Changes,
    private readonly keyring: Keyring,
    private readonly finder: EndpointFinder,
  ) {}

  async reveal(caller: Caller, id: string): Promise<VerificationKey> {
    const endpoint = await this.finder.changeable(caller, id);
    if (endpoint.publicKey !== null) return { public_key: endpoint.publicKey };
    requireMayHoldSecret(caller);
    if (!this.profileOf(caller, endpoint).revealSecret) {
      const detail = 'The secret is shown only when it is made; rotate it to get a new one';
      throw new Problem(403, 'SECRET_NOT_REVEALABLE', detail);
    }
    requireKeyring(this.keyring);
    const { signing } = openSecrets(this.keyring, endpoint);
    await this.database.transaction(({ em }) => {
      auditEndpoint(em, endpoint, caller, 'endpoint.secret_revealed');
      return em.flush();
    });
    return verificationKeyOf(signing);
  }

  async rotate(
    caller: Caller,
    id: string,
    request: RotationRequest = {},
    precondition?: Precondition,
  ): Promise<Rotation & { endpoint: Endpoint }> {
    await this.rotatable(caller, id);
    return this.changes.commit(caller.workspace.uid, async (em) => {
      const endpoint = await this.finder.changeable(caller, id, em);
      precondition?.(endpoint);
      const { signing: old, credentials } = openSecrets(this.keyring, endpoint);
      const now = Date.now();
      const profile = this.profileOf(caller, endpoint);
      const signing = rotated(old, request, profile, now);
      Object.assign(endpoint, secretColumns(this.keyring, endpoint.uid, { signing, credentials }));
      touch(endpoint);
      const expiry = new Date(signing.previous[0]?.expiresAt ?? now);
      if (signing.secret !== old.secret) {
        const signsOn = signing.previous[0]?.secret === old.secret && sendsOldSignatures(profile);
        auditEndpoint(em, endpoint, caller, 'endpoint.secret_rotated', {
          overlap: request.overlap ?? undefined,
          previous_secret_expires_at: signsOn ? expiry : new Date(now),
        });
      } else if (signing.previous.length === 0) {
        // The present secret was given again, so at most the old ones have gone.
        const ids = secretsThatSign(endpoint.uid, old, profile, now)
          .slice(1)
          .map(({ id }) => id);
        if (ids.length > 0)
          auditEndpoint(em, endpoint, caller, 'endpoint.secret_revoked', { secret_ids: ids });
      }
      return { endpoint, ...verificationKeyOf(signing), previous_secret_expires_at: expiry };
    });
  }

  async list(caller: Caller, id: string): Promise<SecretView[]> {
    const endpoint = await this.rotatable(caller, id);
    const { signing } = openSecrets(this.keyring, endpoint);
    return secretsThatSign(endpoint.uid, signing, this.profileOf(caller, endpoint), Date.now());
  }

  async revoke(
    caller: Caller,
    id: string,
    secretId: string,
    precondition: Precondition,
  ): Promise<Endpoint> {
    await this.rotatable(caller, id);
    return this.changes.commit(caller.workspace.uid, async (em) => {
      const endpoint = await this.finder.changeable(caller, id, em);
      precondition(endpoint);
      const { uid } = endpoint;
      const { signing: old, credentials } = openSecrets(this.keyring, endpoint);
      const listed = secretsThatSign(uid, old, this.profileOf(caller, endpoint), Date.now());
      if (!listed.some((secret) => secret.id === secretId)) throw Problem.notFound('secret');
      const signing = withoutSecret(uid, old, secretId);
      Object.assign(endpoint, secretColumns(this.keyring, uid, { signing, credentials }));
      touch(endpoint);
      auditEndpoint(em, endpoint, caller, 'endpoint.secret_revoked', { secret_ids: [secretId] });
      return endpoint;
    });
  }

  private async rotatable(caller: Caller, id: string): Promise<Endpoint> {
    const endpoint = await this.finder.changeable(caller, id);
    requireMayHoldSecret(caller);
    requireKeyring(this.keyring);
    return endpoint;
  }

  private profileOf(caller: Caller, endpoint: Endpoint): Profile {
    return this.directory.profileInUse(endpoint.profile ?? caller.workspace.profile);
  }
}
