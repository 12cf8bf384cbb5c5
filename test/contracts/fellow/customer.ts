import { createHmac } from 'node:crypto';
import {
  type Answer,
  type Api,
  createAccount,
  type Json,
  type ReceivedRequest,
  startSecureReceiver,
  succeeded,
} from '../support';

export const NOTE = 'ai_note.generated';

/** Fellow's routes, called as its customers call them. */
export class Webhooks {
  constructor(
    private readonly api: Api,
    private readonly headers: Record<string, string>,
  ) {}

  create(body: unknown): Promise<Answer> {
    return this.call('POST', 'webhook', body);
  }

  list(query: Record<string, string> = {}): Promise<Answer> {
    return this.call('GET', `webhooks?${new URLSearchParams(query)}`);
  }

  get(id: string): Promise<Answer> {
    return this.call('GET', `webhook/${id}`);
  }

  update(id: string, body: unknown): Promise<Answer> {
    return this.call('PATCH', `webhook/${id}`, body);
  }

  delete(id: string): Promise<Answer> {
    return this.call('DELETE', `webhook/${id}`);
  }

  async ids(filters: object = {}): Promise<string[]> {
    const { webhooks } = await succeeded(this.list({ filters: JSON.stringify(filters) }));
    return webhooks.data.map(({ id }) => id);
  }

  private call(method: string, path: string, body?: unknown): Promise<Answer> {
    return this.api.as(undefined).request(method, `/api/v1/${path}`, body, {
      headers: this.headers,
    });
  }
}

/** A workspace with a super admin, and a receiver that answers challenges. */
export async function setUp(profileChanges?: object, workspaceFields?: object) {
  const [{ workspace, admin, api }, receiver] = await Promise.all([
    createAccount('fellow', profileChanges, workspaceFields),
    startSecureReceiver({ answerChallenges: true }),
  ]);
  const withKey = (token: string, headers = {}) =>
    new Webhooks(api, { 'X-API-Key': token, ...headers });
  const webhooks = withKey(admin.token);
  const valid = { url: receiver.url, enabled_events: [NOTE] };

  return {
    workspace,
    admin,
    api,
    receiver,
    withKey,
    webhooks,
    valid,
    /** A new webhook, with its secret. */
    add: async (fields: object = {}, client = webhooks): Promise<Json> =>
      (await succeeded(client.create({ ...valid, ...fields }))).webhook,
    join: async (fields: object = {}) => {
      const member = await workspace.createMember(fields);
      return { ...member, webhooks: withKey(member.token) };
    },
    /** A note that the super admin may read, unless the fields say otherwise. */
    publish: (fields: object = {}) =>
      workspace.publish({ type: NOTE, recipients: [{ user_id: admin.id }], ...fields }),
  };
}

export function isSignedWith(secret: string, { headers, body }: ReceivedRequest): boolean {
  const digest = createHmac('sha256', Buffer.from(secret.slice('whsec_'.length), 'base64'))
    .update(`${headers['svix-id']}.${headers['svix-timestamp']}.`)
    .update(body)
    .digest('base64');
  return headers['svix-signature'].split(' ').includes(`v1,${digest}`);
}

export const statusAndMessage = ({ status, body }: Answer): unknown[] => [status, body.message];
