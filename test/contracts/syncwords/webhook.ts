import { createHmac } from 'node:crypto';
import {
  createAccount,
  type Json,
  type ReceivedRequest,
  type ReplyScript,
  startSecureReceiver,
  succeeded,
  until,
} from '../support';

/** What one entry of `webhook-signature` must be, worked out apart from Hookjet's signer. */
export function signatureOf({ headers, body }: ReceivedRequest, secret: string): string {
  const hmac = createHmac('sha256', Buffer.from(secret.slice('whsec_'.length), 'base64'));
  hmac.update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.`).update(body);
  return `v1,${hmac.digest('base64')}`;
}

/** An account with one webhook for `file.done`, and its receiver. */
export async function createWebhook(reply: ReplyScript = 204, profileChanges?: object) {
  const [account, receiver] = await Promise.all([
    createAccount('syncwords', profileChanges),
    startSecureReceiver({ reply }),
  ]);
  const { api, workspace } = account;
  const created = api.post('/webhooks', { url: receiver.url, events: ['file.done'] });
  const webhook = (await succeeded(created)).data;
  const path = `/webhooks/${webhook.id}`;
  const deliveries = async (query = ''): Promise<Json[]> =>
    (await succeeded(api.get(`${path}/deliveries${query}`))).data;
  return {
    ...account,
    receiver,
    webhook,
    path,
    deliveries,
    publish: async (fields = {}) => (await workspace.publish({ type: 'file.done', ...fields })).id,
    deliveryWith: (fields: object): Promise<Json> =>
      until(
        async () =>
          (await deliveries()).find((delivery) =>
            Object.entries(fields).every(([name, value]) => delivery[name] === value),
          ),
        { what: `a delivery with ${JSON.stringify(fields)}` },
      ),
  };
}
