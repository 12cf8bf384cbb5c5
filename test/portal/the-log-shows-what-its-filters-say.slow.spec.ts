import { sharedHookjet, startReceiver } from '../support';
import { adminLink, browserForFile, follow, press, see } from './portal';

const { api } = sharedHookjet();
const open = browserForFile();

async function openLog() {
  const workspace = await api.createWorkspace();
  const { id } = await workspace.createEndpoint({ url: (await startReceiver()).url });
  await workspace.publish({ type: 'invoice.paid' });
  const { created_at } = await workspace.waitForDelivery({ state: 'succeeded' });
  return { page: await open(await adminLink(workspace, `/endpoints/${id}`)), created_at };
}

test("an endpoint's log keeps its filter across Reload, and across Edit", async () => {
  const { page } = await openLog();
  await page.getByRole('combobox', { name: 'Status' }).selectOption('dead');
  await page.reload();
  await see(page, 'No deliveries match');
  await follow(page, 'Edit');
  await press(page, 'Cancel');
  await see(page, 'No deliveries match');
});

test('the last 24 hours have a delivery that is a second short of that age', async () => {
  const { page, created_at } = await openLog();
  await page.clock.setFixedTime(Date.parse(created_at) + 86_399_000);
  await page.reload();
  await see(page, '1 succeeded');
  const filtered = page.waitForResponse(/deliveries\?.*since=/);
  await page.getByRole('combobox', { name: 'Time', exact: true }).selectOption('Last 24 hours');
  expect((await (await filtered).json()).data).toHaveLength(1);
});
