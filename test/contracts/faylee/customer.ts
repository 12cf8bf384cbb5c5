import { createHmac } from 'node:crypto';
import {
  type Account,
  createAccount,
  type Json,
  type ReceivedRequest,
  type ReplyScript,
  startReceiver,
  succeeded,
  until,
} from '../support';

export const ENDPOINTS = '/api/v1/webhook_endpoints';
export const READY = { type: 'recording.ready', data: { recording: { id: 7 } } };
export const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

/** What a receiver that holds `secret` expects to find in the signature header. */
export function signatureOf({ headers, body }: ReceivedRequest, secret: string): string {
  const hmac = createHmac('sha256', secret).update(`${headers['faylee-timestamp']}.`).update(body);
  return `v1=${hmac.digest('hex')}`;
}

/** Creates an endpoint through Faylee's routes, and gives what a test does with one. */
export async function addEndpoint({ api, workspace, admin }: Account, fields: Json) {
  const webhook_endpoint = { name: 'Bot', subscribed_events: [READY.type], ...fields };
  const created = await succeeded(api.post(ENDPOINTS, { webhook_endpoint }));
  const path = `${ENDPOINTS}/${created.id}`;
  const show = () => succeeded(api.get(path));
  const own = { endpoint_id: String(created.id) };
  return {
    created,
    path,
    show,
    change: (changes: object) => succeeded(api.patch(path, { webhook_endpoint: changes })),
    secret: async () => (await succeeded(api.post(`${path}/secret`))).signing_secret as string,
    /** What Faylee's settings page does is in `/v1`. */
    fromSettings: (action: 'test' | 'rotate-secret') =>
      succeeded(admin.api.post(`${workspace.path}/endpoints/${created.id}/${action}`)),
    deliveries: (filters = {}) => workspace.deliveries({ ...own, ...filters }),
    delivery: (state: string) => workspace.waitForDelivery({ ...own, state }),
    latest: (state: string) =>
      until(
        async () => {
          const { latest_delivery: latest } = await show();
          return latest?.state === state && latest;
        },
        { what: `latest_delivery to be ${state}` },
      ),
    off: () =>
      until(async () => {
        const endpoint = await show();
        return !endpoint.active && endpoint;
      }),
  };
}

/** An account with one endpoint, whose receiver answers `reply`. `changes` shorten the profile. */
export async function createCustomer(reply: ReplyScript = 200, changes?: object, fields?: Json) {
  const [account, receiver] = await Promise.all([
    createAccount('faylee', changes, fields),
    startReceiver({ reply }),
  ]);
  return { ...account, receiver, endpoint: await addEndpoint(account, { url: receiver.url }) };
}
