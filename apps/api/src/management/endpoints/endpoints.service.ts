import { LogEraser } from '@hookjet/delivery-log';
import {
  type Change,
  Changes,
  Directory,
  type EndpointSecrets,
  openSecrets,
} from '@hookjet/directory';
import type { EndpointCredentials } from '@hookjet/egress';
import type { Profile } from '@hookjet/profiles';
import { Keyring } from '@hookjet/secrets';
import { checkSecret } from '@hookjet/signing';
import {
  auditEndpoint,
  Database,
  Endpoint,
  type EndpointStatus,
  suspensionAfter,
} from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { type Caller, chosenProfile, requireKeyring } from '../../access';
import { given, Problem } from '../../http';
import { holdProfiles } from '../profiles/stored-profiles';
import { endpointChanges } from './audited-settings';
import { requireFreeUrl } from './capacity';
import { carriedToNewOrigin, changesCredentials } from './credentials';
import { enabledAt } from './draft';
import { EndpointChecks } from './endpoint-checks';
import { EndpointFinder } from './endpoint-finder';
import type { UpdateEndpoint } from './endpoint-input';
import { type Precondition, touch } from './endpoint-view';
import type { SubscriptionOptions } from './event-type-rules';
import { requireCreatingKey, requireOperatorFor, requireSwitchedOn } from './permissions';
import { secretColumns } from './sealing';
import { requireUnsuspended, suspenderOf } from './suspension';

function setStatus(endpoint: Endpoint, status: EndpointStatus, change: Change): void {
  if (status === 'active' && endpoint.status !== 'active')
    Object.assign(endpoint, enabledAt(change));
  endpoint.status = status;
  endpoint.disabledReason = status === 'active' ? null : 'manual';
}

function requireCredentialsFor(url: string, endpoint: Endpoint, input: UpdateEndpoint): void {
  const faults = carriedToNewOrigin(endpoint, url, input);
  if (faults.length > 0) throw Problem.invalid(faults, 'INVALID_CREDENTIALS');
}

/** Changes and deletes endpoints. */
@Injectable()
export class EndpointsService {
  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly changes: Changes,
    private readonly keyring: Keyring,
    private readonly finder: EndpointFinder,
    private readonly checks: EndpointChecks,
    private readonly eraser: LogEraser,
  ) {}

  async update(
    caller: Caller,
    id: string,
    input: UpdateEndpoint,
    { precondition, ...options }: SubscriptionOptions & { precondition?: Precondition } = {},
  ): Promise<Endpoint> {
    const before = await this.finder.changeable(caller, id);
    precondition?.(before);
    requireOperatorFor(caller, input, ['profile', 'skip_verification']);
    requireSwitchedOn(caller, before.scope);
    const ownProfile = input.profile === undefined ? before.profile : input.profile;
    const profile =
      ownProfile === null ? caller.profile : chosenProfile(this.directory.profiles, ownProfile);
    await requireCreatingKey(this.database, caller, before, profile);

    const settings = await this.checks.settings(input, profile, before.scope, options, before);
    await this.checks.tokenUrl(input, profile);
    const { url = before.url } = settings;
    requireCredentialsFor(url, before, input);
    if (url !== before.url && !input.skip_verification && profile.verifyUrlTimeout !== null) {
      const own = suspensionAfter(before, input.suspended);
      requireUnsuspended(suspenderOf(this.directory, caller.workspace, own), "The URL's challenge");
      await this.checks.challenge(
        url,
        this.secretsAfter(before, input, profile).credentials,
        profile,
      );
    }

    return this.changes.commit(before.workspaceUid, async (em, change) => {
      const endpoint = await em.findOne(Endpoint, { uid: before.uid });
      if (!endpoint) throw Problem.notFound('endpoint');
      precondition?.(endpoint);
      await holdProfiles(em, [input.profile]);
      if (settings.url !== undefined && settings.url !== endpoint.url) {
        // Again, since someone else may have given it credentials during the challenge.
        requireCredentialsFor(settings.url, endpoint, input);
        await requireFreeUrl(em, endpoint.workspaceUid, caller.profile, { uid: endpoint.uid, url });
      }
      const columns = { ...endpoint };
      let credentials: { from?: EndpointCredentials; to?: EndpointCredentials } = {};
      if (changesCredentials(input, endpoint.credentialOutline) || input.profile !== undefined) {
        const secrets = this.secretsAfter(endpoint, input, profile);
        credentials = {
          from: openSecrets(this.keyring, endpoint).credentials,
          to: secrets.credentials,
        };
        Object.assign(endpoint, secretColumns(this.keyring, endpoint.uid, secrets));
      }
      Object.assign(endpoint, settings, suspensionAfter(endpoint, input.suspended));
      touch(endpoint);
      if (input.status) setStatus(endpoint, input.status, change);
      const changes = endpointChanges(
        { columns, credentials: credentials.from },
        { columns: endpoint, credentials: credentials.to },
      );
      const { status, suspended } = input;
      const details = { fields: Object.keys(given(input)), status, suspended };
      if (changes.length > 0)
        auditEndpoint(em, endpoint, caller, 'endpoint.updated', details, changes);
      return endpoint;
    });
  }

  async remove(caller: Caller, id: string, precondition?: Precondition): Promise<void> {
    const { uid, workspaceUid } = await this.finder.changeable(caller, id);
    await this.changes.commit(workspaceUid, async (em) => {
      const endpoint = await em.findOne(Endpoint, { uid });
      if (!endpoint) throw Problem.notFound('endpoint');
      precondition?.(endpoint);
      em.remove(endpoint);
      auditEndpoint(em, endpoint, caller, 'endpoint.deleted');
    });
    await this.eraser.eraseEndpoint(workspaceUid, uid);
  }

  private secretsAfter(
    endpoint: Endpoint,
    input: UpdateEndpoint,
    profile: Profile,
  ): EndpointSecrets {
    requireKeyring(this.keyring);
    const { signing, credentials } = openSecrets(this.keyring, endpoint);
    const changesProfile = input.profile !== undefined && input.profile !== endpoint.profile;
    if (changesProfile && checkSecret(profile, signing.algorithm, signing.secret)) {
      throw Problem.field('profile', "cannot sign with this endpoint's secret", 'INVALID_SECRET');
    }
    return { signing, credentials: this.checks.credentials(input, credentials, profile) };
  }
}
