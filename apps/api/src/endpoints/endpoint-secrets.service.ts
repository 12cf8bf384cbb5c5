import { Changes, Directory, openSecrets } from '@hookjet/directory';
import type { Profile } from '@hookjet/profiles';
import { Keyring } from '@hookjet/secrets';
import { newSecret } from '@hookjet/signing';
import { Database, type Endpoint } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { type Caller, profileNamed } from '../access';
import { audit } from '../audit';
import { Problem } from '../http';
import { EndpointFinder } from './endpoint-finder';
import type { Rotation, VerificationKey } from './endpoint-view';
import { requireKeyring, secretColumns, verificationKeyOf } from './sealing';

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
    const em = this.database.fork();
    const endpoint = await this.finder.changeable(caller, id, em);
    if (endpoint.publicKey !== null) return { public_key: endpoint.publicKey };
    if (!this.profileOf(caller, endpoint).revealSecret) {
      const detail = 'The secret is shown only when it is made; rotate it to get a new one';
      throw new Problem(403, 'SECRET_NOT_REVEALABLE', detail);
    }
    requireKeyring(this.keyring);
    const { signing } = openSecrets(this.keyring, endpoint);
    audit(em, endpoint.workspaceUid, caller, 'endpoint.secret_revealed', id, { url: endpoint.url });
    await em.flush();
    return verificationKeyOf(signing);
  }

  /** At most two secrets sign: rotating again inside the overlap retires the oldest at once. */
  async rotate(caller: Caller, id: string): Promise<Rotation & { endpoint: Endpoint }> {
    await this.finder.changeable(caller, id);
    requireKeyring(this.keyring);
    return this.changes.commit(caller.workspace.uid, async (em) => {
      const endpoint = await this.finder.changeable(caller, id, em);
      const profile = this.profileOf(caller, endpoint);
      const { signing: old, credentials } = openSecrets(this.keyring, endpoint);
      const previous = { secret: old.secret, expiresAt: Date.now() + profile.rotationOverlap };
      const signing = {
        algorithm: old.algorithm,
        secret: newSecret(profile, old.algorithm),
        previous,
      };
      Object.assign(endpoint, secretColumns(this.keyring, endpoint.uid, { signing, credentials }));
      endpoint.updatedAt = new Date();
      audit(em, endpoint.workspaceUid, caller, 'endpoint.secret_rotated', id, {
        url: endpoint.url,
      });
      const expiry = new Date(previous.expiresAt);
      return { endpoint, ...verificationKeyOf(signing), previous_secret_expires_at: expiry };
    });
  }

  private profileOf(caller: Caller, endpoint: Endpoint): Profile {
    return profileNamed(this.directory.profiles, endpoint.profile ?? caller.workspace.profile);
  }
}
