import { randomBytes } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { startReceiver, startStack, succeeded, Workspace, type App, type Json } from '../support';

const newKey = () => randomBytes(32).toString('base64');

test('replicas on either key work side by side, and after resealing the old key can go', async () => {
  const [oldKey, freshKey] = [newKey(), newKey()];
  const stack = await startStack();
  const receiver = await startReceiver();
  const keys = (current?: string, previous?: string) => ({
    HOOKJET_SECRETS_KEY: current,
    HOOKJET_PREVIOUS_SECRETS_KEYS: previous,
  });
  try {
    const behind = await stack.startApp('up', keys(oldKey, freshKey));
    const [ahead, keyless] = await Promise.all([
      stack.startApp('api', keys(freshKey, oldKey)),
      stack.startApp('api', keys()),
    ]);
    const { id, path } = await behind.api.createWorkspace();
    const through = (app: App) => new Workspace(app.api, id);

    const refused = await keyless.api.post(`${path}/endpoints`, { url: receiver.url });
    expect([refused.status, refused.body.code]).toEqual([503, 'WEBHOOK_DELIVERY_UNCONFIGURED']);
    expect(await keyless.api.list(`${path}/endpoints`)).toEqual([]);

    const endpoints: Json[] = [];
    for (const app of [behind, ahead]) {
      const url = `${receiver.origin}/${endpoints.length}`;
      endpoints.push(await through(app).createEndpoint({ url, headers: { 'X-Key': 'kept' } }));
    }
    const expectDeliveries = async (app: App) => {
      const event = await through(app).publish();
      const where = ({ headers }: Json) => headers['webhook-id'] === event.id;
      for (const { target, text, headers } of await receiver.waitFor(2, { where })) {
        expect(
          new Webhook(endpoints[Number(target.slice(1))].secret).verify(text, headers),
        ).toMatchObject({ id: event.id });
        expect(headers['x-key']).toBe('kept');
      }
    };
    await expectDeliveries(ahead);

    const reseal = () => succeeded(ahead.api.post('/v1/secrets/reseal'));
    expect(await reseal()).toMatchObject({ resealed: 1, unreadable: 0, remaining: 0 });
    expect(await reseal()).toMatchObject({ resealed: 0, remaining: 0 });
    await expectDeliveries(behind);

    await behind.restart(keys(freshKey));
    await expectDeliveries(behind);
  } finally {
    await receiver.close();
  }
}, 180_000);
