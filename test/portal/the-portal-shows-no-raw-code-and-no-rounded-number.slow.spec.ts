import { readFileSync } from 'node:fs';
import {
  issueServerCertificate,
  sharedHookjet,
  startReceiver,
  succeeded,
  uniqueName,
} from '../support';
import { startRawReceiver } from '../support/raw-receiver';
import { adminLink, block, browserForFile, follow, press, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();

test('a self-signed certificate, and a reply that is not HTTP, are called that', async () => {
  const notHttp = await startRawReceiver((socket) => socket.end('SSH-2.0-x\r\n'));
  const selfSigned = await startReceiver({ tls: await issueServerCertificate(undefined) });
  const workspace = await api.createWorkspace({ profile: { retry: { delays: [] } } });
  const { id } = await workspace.createEndpoint({ url: notHttp.url });
  await workspace.publish();
  await workspace.waitForDelivery({ state: 'dead' });
  await succeeded(api.patch(`${workspace.path}/endpoints/${id}`, { url: selfSigned.url }));
  const page = await open(await adminLink(workspace, `/endpoints/${id}`));
  const drawer = page.getByRole('dialog');

  await see(page, 'The latest delivery failed: Not HTTP');
  await follow(page, 'See why, and what to do');
  await see(drawer, 'The server’s reply is not HTTP');
  expect(await drawer.innerText()).not.toContain('refused');

  await press(drawer, 'Redeliver');
  await see(drawer, 'It failed again: Self-signed certificate');
  await see(drawer, 'Use one from a public authority');
  expect(await page.locator('body').textContent()).not.toMatch(/SELF_SIGNED|failed_tls/);
});

test('the catalog and its download have numbers as they were written', async () => {
  const profile = uniqueName('profile');
  const type = `{"name": "paid", "example": {"id": 9007199254740993, "price": 1.10},
    "schema": {"properties": {"id": {"maximum": 9223372036854775807}}}}`;
  await succeeded(api.put(`/v1/profiles/${profile}`, `{"event_types": [${type}]}`));
  const page = await open(await adminLink(await api.createWorkspace({ profile }), '/catalog'));

  expect(await block(page, 'Example data')).toMatch(/"id": 9007199254740993,\s+"price": 1.10\n/);
  expect(await block(page, 'JSON Schema')).toContain('"maximum": 9223372036854775807');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    press(page, 'Download OpenAPI'),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('"id": 9007199254740993,');
});
