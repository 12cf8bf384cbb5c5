import type { IncomingHttpHeaders } from 'node:http';
import { Directory } from '@hookjet/directory';
import type { Profile, ProfileBook } from '@hookjet/profiles';
import type { WorkspaceUid } from '@hookjet/records';
import { hashToken, Keyring } from '@hookjet/secrets';
import { ApiKey, Database, User, Workspace } from '@hookjet/storage';
import { type EntityManager, raw } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { Problem } from '../http';
import { type Actor, actorOf, type Caller, requireAdmin } from './caller';
import { tokenIn } from './credentials';
import type { Operator } from './operators';

/** For a name that was checked when it was stored. */
export function profileNamed(book: ProfileBook, name: string): Profile {
  const profile = book.get(name);
  if (!profile) throw new Error(`the profile ${name} is in use, but is not known`);
  return profile;
}

/** For a name that a request gave as `profile`. */
export function chosenProfile(book: ProfileBook, name: string): Profile {
  const profile = book.get(name);
  if (!profile) throw Problem.field('profile', 'is not a known profile', 'PROFILE_UNKNOWN');
  return profile;
}

export function requireKeyring(keyring: Keyring): void {
  if (keyring.configured) return;
  const detail = 'Webhook delivery is not configured: HOOKJET_SECRETS_KEY is not set';
  throw new Problem(503, 'WEBHOOK_DELIVERY_UNCONFIGURED', detail);
}

const userDeactivated = (): Problem =>
  Problem.unauthorized("The key's user is deactivated", undefined, { reason: 'user_deactivated' });

type Holder = Pick<ApiKey, 'workspaceUid' | 'userId' | 'readOnly'>;

/** Tokens that act as a user, with that user's rights, without being an API key. */
export interface TokenKind {
  readonly prefix: string;
  /** Undefined for an unknown token. It may also throw a Problem, as for an expired one. */
  resolve(token: string): Promise<Holder | undefined>;
}

interface Identity {
  readonly actor: Actor;
  readonly workspaceUid: WorkspaceUid;
}

@Injectable()
export class Authenticator {
  private readonly tokenKinds: TokenKind[] = [];

  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
  ) {}

  addTokenKind(kind: TokenKind): void {
    this.tokenKinds.push(kind);
  }

  /** Of a workspace key or portal link. Any other token is refused. */
  async workspaceOf(token: string): Promise<WorkspaceUid> {
    return (await this.identify(token)).workspaceUid;
  }

  /** With no `workspaceId`, the key names the workspace. Another's is as good as absent. */
  async caller(
    headers: IncomingHttpHeaders,
    operator: Operator | undefined,
    workspaceId?: string,
  ): Promise<Caller> {
    const onBehalfOf = headers['x-on-behalf-of']?.toString();
    const { actor, workspaceUid } = operator
      ? { actor: actorOf(operator), workspaceUid: undefined }
      : await this.identify(tokenIn(headers));
    if (workspaceUid === undefined && workspaceId === undefined) {
      throw Problem.unauthorized("This needs one of a workspace's keys");
    }
    if (workspaceId?.includes('\0')) throw Problem.notFound('workspace');
    const em = this.database.fork();
    const workspace = await em.findOne(Workspace, {
      ...(workspaceUid !== undefined && { uid: workspaceUid }),
      ...(workspaceId !== undefined && { id: workspaceId }),
    });
    if (!workspace) throw Problem.notFound('workspace');

    const profile = profileNamed(await this.directory.latestProfiles(), workspace.profile);
    const acting =
      onBehalfOf === undefined ? actor : await this.actFor(em, actor, workspace, onBehalfOf);
    return { ...acting, workspace, profile };
  }

  private async identify(token: string): Promise<Identity> {
    const tokenHash = hashToken(token);
    const em = this.database.fork();
    const key = await em.findOne(ApiKey, { tokenHash });
    const holder =
      key ?? (await this.tokenKinds.find(({ prefix }) => token.startsWith(prefix))?.resolve(token));
    if (!holder) {
      if (await this.directory.producerKey(tokenHash)) {
        throw new Problem(403, 'PRODUCER_KEY', 'A producer key can only publish events');
      }
      throw Problem.unauthorized('The key is not known');
    }

    const { workspaceUid, userId, readOnly } = holder;
    const user = await em.findOne(User, { workspaceUid, id: userId });
    if (key && !key.active) throw Problem.unauthorized('The key is deactivated');
    if (!user?.active) throw userDeactivated();
    const actor: Actor = {
      type: key ? 'key' : 'portal',
      operator: false,
      role: null,
      admin: user.admin && (key?.admin ?? true),
      userId,
      keyId: key?.id ?? null,
      actingAdmin: null,
      readOnly,
      scopes: key?.scopes ?? null,
    };
    return { actor, workspaceUid };
  }

  private async actFor(
    em: EntityManager,
    actor: Actor,
    workspace: Workspace,
    name: string,
  ): Promise<Actor> {
    requireAdmin(actor, 'X-On-Behalf-Of');
    const where = { workspaceUid: workspace.uid, active: true };
    const byId = await em.findOne(User, { ...where, id: name });
    const [user, namesake] = byId
      ? [byId]
      : await em.find(User, { ...where, [raw('lower(email)')]: name.toLowerCase() }, { limit: 2 });
    if (!user || namesake) {
      const detail = `X-On-Behalf-Of names ${user ? 'more than one' : 'no'} active user`;
      throw new Problem(403, 'ON_BEHALF_OF_UNKNOWN', detail);
    }
    const actingAdmin = actor.userId === user.id ? null : actor.userId;
    return { ...actor, operator: false, admin: false, userId: user.id, actingAdmin };
  }
}
