import { createHash } from 'node:crypto';
import { type Notice, Outbox } from '@hookjet/delivery-log';
import { Directory, type WorkspaceSnapshot } from '@hookjet/directory';
import type { EndpointUid } from '@hookjet/records';
import { Settings } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { harmless } from '@hookjet/text';
import { Injectable } from '@nestjs/common';
import { mailAbout, type NamedEndpoint } from './mail-texts';
import { NoticeWorker } from './notice-worker';

const TIMEOUT_MS = 20_000;

const ADMINS = `
  select distinct email from users
  where workspace_uid = $1 and admin and active and email is not null`;

const NAMES = `
  select uid::float8, coalesce(name, id) as name from endpoints
  where workspace_uid = $1 and uid = any($2) order by created_at, uid`;

/** Tells a workspace's admins what befell its endpoints, where their profile promises mail. */
@Injectable()
export class Mailer extends NoticeWorker<'mail'> {
  constructor(
    private readonly directory: Directory,
    private readonly settings: Settings,
    private readonly database: Database,
    outbox: Outbox,
    log: Log,
  ) {
    super('mail', 1, outbox, log);
    // A change in any process may have brought a notice.
    if (settings.smtpUrl) directory.onChange(() => this.wake());
  }

  protected async handle(notice: Notice<'mail'>): Promise<void> {
    const { smtpUrl, mailFrom } = this.settings;
    const { detail, at } = notice;
    const revision = 'revision' in detail ? detail.revision : 0;
    const workspace = await this.directory.load(notice.workspace, revision);
    if (!smtpUrl || !workspace) return;
    const uids = 'endpoints' in detail ? detail.endpoints : [notice.endpoint];
    const promise = 'since' in detail ? 'mailOnFailing' : 'mailOnDisable';
    const named = await this.named(workspace, uids);
    const [first, ...others] = named.filter(({ endpoint }) => endpoint.profile[promise]);
    const { rows } = await this.database.pool.query<{ email: string }>(ADMINS, [workspace.uid]);
    // The first release stored addresses with direction characters, which the others would see.
    const admins = rows.filter(({ email }) => harmless(email) === email);
    if (!first || admins.length === 0) return;

    const occasion = { workspaceName: workspace.name, at, endpoints: [first, ...others] as const };
    const { subject, text } = mailAbout(detail, occasion);

    // Loaded on first use, since most processes never send a mail.
    const { createTransport } = await import('nodemailer');
    const transport = createTransport({
      url: smtpUrl,
      connectionTimeout: TIMEOUT_MS,
      socketTimeout: TIMEOUT_MS,
    });
    await transport.sendMail({
      from: mailFrom,
      to: admins.map(({ email: address }) => ({ name: '', address })),
      subject,
      messageId: `<${createHash('sha256').update(notice.key).digest('hex').slice(0, 32)}@hookjet>`,
      text,
    });
  }

  private async named(
    workspace: WorkspaceSnapshot,
    uids: readonly EndpointUid[],
  ): Promise<NamedEndpoint[]> {
    const { rows } = await this.database.pool.query<{ uid: EndpointUid; name: string }>(NAMES, [
      workspace.uid,
      uids,
    ]);
    return rows.flatMap(({ uid, name }) => {
      const endpoint = workspace.endpoints.get(uid);
      return endpoint ? [{ name, endpoint }] : [];
    });
  }
}
