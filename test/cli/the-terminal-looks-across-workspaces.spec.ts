import { sharedHookjet, startReceiver, uniqueName } from '../support';

const hookjet = sharedHookjet();

test('it finds who is failing, an order, and what a customer has used', async () => {
  const [host, reference] = [`${uniqueName()}.test`, uniqueName('order')];
  const receiver = await startReceiver({ reply: 500, hostname: host });
  const ws = await hookjet.api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  const endpoint = await ws.createEndpoint({ url: receiver.url });
  const event = await ws.publish({ reference });
  await ws.waitForDelivery({ state: 'failed' });
  const usage = ['usage', '--workspace', ws.id, '--since', '1h', '--bucket', 'month'];

  const [endpoints, events, table, csv, refused] = await Promise.all([
    hookjet.run(['endpoints', 'find', '--health', 'failing', '--host', host]),
    hookjet.run(['events', 'find', '--reference', reference, '--json']),
    hookjet.run(usage),
    hookjet.run([...usage, '--csv']),
    hookjet.run(['usage', '--csv', '--time-zone', 'Mars/Olympus']),
  ]);
  expect(endpoints.stdout).toMatch(new RegExp(`${ws.id} +${endpoint.id} +failing .*http_500 +1 `));
  expect(JSON.parse(events.stdout).data).toMatchObject([{ workspace: ws.id, id: event.id }]);
  expect(table.stdout).toMatch(new RegExp(`${ws.id} +\\S+ +1 +1 +1 +0 +0\n$`));
  expect(csv.stdout).toMatch(new RegExp(`^workspace,.*\r\n${ws.id},[^,]+,1,1,1,0,0\r\n$`));
  expect(refused).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(/IANA/) });
  await receiver.close();
});
