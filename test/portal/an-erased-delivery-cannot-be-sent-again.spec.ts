import { erase } from '../erasure/jobs';
import { sharedHookjet, startReceiver } from '../support';
import { adminLink, browserForFile, follow, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();

test('the portal says that its content was erased, and offers no resend', async () => {
  const workspace = await api.createWorkspace();
  const { id } = await workspace.createEndpoint({ url: (await startReceiver()).url });
  await workspace.publish({ type: 'invoice.paid' });
  await workspace.waitForDelivery({ state: 'succeeded' });
  await erase(workspace, { event_types: ['invoice.paid'] });

  const page = await open(await adminLink(workspace, `/endpoints/${id}`));
  await follow(page, 'invoice.paid');
  await see(page.getByRole('dialog'), 'This event’s content was erased');
  expect(await page.getByRole('button', { name: /Redeliver|Retry|Send again/ }).count()).toBe(0);
});
