import { sharedHookjet, startReceiver, succeeded } from '../support';
import { act, adminLink, browserForFile, follow, press, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();

test('a customer suspends an endpoint, reads why a delivery waits, and resumes despite a 429', async () => {
  const receiver = await startReceiver({ reply: 500 });
  const workspace = await api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  const { id } = await workspace.createEndpoint({ url: receiver.url });
  await workspace.publish({ type: 'invoice.paid' });
  await workspace.waitForDelivery({ state: 'failed' });
  const page = await open(await adminLink(workspace, `/endpoints/${id}`));

  await act(page, 'Suspend');
  await see(page, 'This endpoint is suspended');
  expect((await workspace.endpoint(id)).suspended).toBe(true);
  await follow(page, 'invoice.paid');
  await see(page.getByRole('dialog'), 'When sending is resumed');
  await page.keyboard.press('Escape');

  await succeeded(api.patch(workspace.path, { suspended: true }));
  let changes = 0;
  await page.route(`**/v1/**/endpoints/${id}`, (route) =>
    route.request().method() === 'PATCH' && ++changes === 1
      ? route.fulfill({ status: 429, headers: { 'retry-after': '1' } })
      : route.continue(),
  );
  await press(page, 'Resume');
  await page.getByRole('button', { name: 'Resume' }).waitFor({ state: 'detached' });
  await see(page, 'Sending is suspended for this workspace');
  expect([changes, (await workspace.endpoint(id)).suspended]).toEqual([2, false]);
});
