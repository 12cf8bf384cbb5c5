import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Directory } from '@hookjet/directory';
import { Settings } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { isoTime } from '../log/vocabulary';
import { NoticeWorker } from './notice-worker';
import type { AutomaticReason, Notice } from './outbox';

const TIMEOUT_MS = 20_000;

const ADMINS_AND_NAME = `
  select name, array(
    select distinct email from users
    where workspace_uid = e.workspace_uid and admin and active and email is not null) as admins
  from endpoints e where workspace_uid = $1 and uid = $2`;

const WHY: Record<AutomaticReason, string> = {
  failing: 'its deliveries kept failing',
  gone: 'it answered 410 Gone',
};

/** A name must not pass itself off as further lines of our own. */
const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ');

/** Tells a workspace's admins that an endpoint was turned off, where its profile promises that. */
@Injectable()
export class Mailer extends NoticeWorker<'mail'> {
  constructor(
    private readonly directory: Directory,
    private readonly settings: Settings,
    database: Database,
    log: Log,
  ) {
    super('mail', 1, database.pool, log);
  }

  protected async handle(notice: Notice<'mail'>): Promise<void> {
    const { smtpUrl, mailFrom } = this.settings;
    const workspace = await this.directory.load(notice.workspace);
    const endpoint = workspace?.endpoints.get(notice.endpoint);
    if (!smtpUrl || !workspace || !endpoint?.profile.mailOnDisable) return;
    const { rows } = await this.pool.query<{ name: string | null; admins: string[] }>(
      ADMINS_AND_NAME,
      [workspace.uid, endpoint.uid],
    );
    const [found] = rows;
    if (!found?.admins.length) return;

    const name = oneLine(found.name ?? endpoint.id);
    // The path and query of a webhook's URL often hold a token, which mail should not carry.
    const { origin } = new URL(endpoint.url);
    const text = [
      `A webhook endpoint was turned off because ${WHY[notice.detail.reason]}.`,
      '',
      `Workspace: ${oneLine(workspace.name)}`,
      `Endpoint:  ${name} (id ${endpoint.id})`,
      `Server:    ${origin}`,
      `Time:      ${isoTime(notice.at)}`,
      '',
      'Nothing is sent to it while it is off. Once the server is mended, turn the endpoint on',
      'again and redeliver what it missed: those events are not sent by themselves.',
    ].join('\n');

    // Loaded on first use, since most processes never send a mail.
    const { createTransport } = await import('nodemailer');
    const transport = createTransport({
      url: smtpUrl,
      connectionTimeout: TIMEOUT_MS,
      socketTimeout: TIMEOUT_MS,
    });
    await transport.sendMail({
      from: mailFrom,
      to: found.admins.map((address) => ({ name: '', address })),
      subject: `Webhook endpoint turned off: ${name}`,
      messageId: `<${createHash('sha256').update(notice.key).digest('hex').slice(0, 32)}@hookjet>`,
      text,
    });
  }
}
