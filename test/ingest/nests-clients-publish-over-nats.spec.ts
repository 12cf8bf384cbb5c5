import { ClientProxyFactory, Transport } from '@nestjs/microservices';
import { firstValueFrom, lastValueFrom } from 'rxjs';
import { createCustomer } from '../sources/provider';
import { sharedHookjet, succeeded, uniqueName, until } from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;
let client;

beforeAll(async () => {
  const { host, username: user, password: pass } = new URL(hookjet.natsProducerUrl);
  const headers = { Authorization: `Bearer ${(await api.createProducerKey()).token}` };
  const options = { servers: [host], user, pass, headers };
  client = ClientProxyFactory.create({ transport: Transport.NATS, options });
});
afterAll(() => client.close());

it('send resolves to the receipt, and rejects with the refusal', async () => {
  const { event, upTo } = await createCustomer(api);
  const send = (data) => lastValueFrom(client.send('hookjet.publish', data));

  expect(await send(event(1, { id: 'one' }))).toEqual({ id: 'one', duplicate: false });
  expect(await send(event(1, { id: 'one' }))).toEqual({ id: 'one', duplicate: true });
  await expect(send(event(2, { data: null }))).rejects.toEqual({
    code: 'VALIDATION_ERROR',
    detail: 'data: is required',
    message: 'data: is required',
  });
  expect(await upTo(1)).toEqual([1]);
});

it('emit delivers, and what it is refused is kept', async () => {
  const { workspace, event, upTo } = await createCustomer(api);
  await firstValueFrom(client.emit('hookjet.publish', event(1, { colour: 'red' })));
  await firstValueFrom(client.emit('hookjet.publish', event(2)));

  expect(await upTo(2)).toEqual([2]);
  const [refusal] = await until(async () => {
    const found = await api.list('/v1/refusals', { workspace: workspace.id });
    return found.length > 0 && found;
  });
  expect(refusal).toMatchObject({ kept: true, detail: 'colour: is not a known field' });
});

it.each([
  ['an event', false],
  ["the service's own message", true],
])('a source takes %s out of the envelope of emit', async (_, isMapped) => {
  const { workspace, event, upTo } = await createCustomer(api);
  const name = uniqueName();
  const map = isMapped ? { workspace: `'${workspace.id}'`, type: "'thing.happened'" } : undefined;
  await succeeded(api.put(`/v1/sources/${name}`, { subject: `hookjet.sources.${name}`, map }));

  await firstValueFrom(client.emit(`hookjet.sources.${name}`, isMapped ? { n: 1 } : event(1)));
  expect(await upTo(1)).toEqual([1]);
  await succeeded(api.delete(`/v1/sources/${name}?force=true`));
});
