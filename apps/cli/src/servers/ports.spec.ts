import { once } from 'node:events';
import { createServer } from 'node:net';
import { freePort, tryPort } from './ports';

const HOST = '127.0.0.1';

async function portOfAnotherServer() {
  const server = createServer();
  await once(server.listen(0, HOST), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

test('a free port is offered to nobody else before its server starts', async () => {
  const kept = new Set<number>();
  for (let count = 0; count < 100; count++) kept.add(await freePort());
  const offered = [];
  for (let count = 0; count < 1000; count++) offered.push(await portOfAnotherServer());

  expect(kept.size).toBe(100);
  expect(offered.filter((port) => kept.has(port))).toEqual([]);
});

test('its own server can listen on it at once', async () => {
  const port = await freePort();
  await expect(tryPort(port, HOST)).resolves.toBe(port);
});
