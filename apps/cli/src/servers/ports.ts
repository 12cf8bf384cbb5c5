import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';

/** Listens on the port for a moment, so it throws what a server would. */
export async function tryPort(port: number, host: string): Promise<number> {
  const server = await listen(port, host);
  await once(server.close(), 'close');
  return port;
}

/**
 * A port for a server that starts later. A connection that the listening side has closed keeps it in
 * TIME_WAIT for a minute: a server can still ask for it by number, but the system offers it to nobody.
 */
export async function freePort(host = '127.0.0.1'): Promise<number> {
  const server = await listen(0, host);
  const { port, address } = server.address() as AddressInfo;
  await once(connect(port, address).resume(), 'close').finally(() => once(server.close(), 'close'));
  return port;
}

async function listen(port: number, host: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(port, host), 'listening');
  return server;
}
