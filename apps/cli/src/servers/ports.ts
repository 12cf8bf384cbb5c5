import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';

/** Listens on the port for a moment, so it throws what a server would. Port 0 finds a free one. */
export async function tryPort(port: number, host: string): Promise<number> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(port, host), 'listening');
  const bound = (server.address() as AddressInfo).port;
  await once(server.close(), 'close');
  return bound;
}

// A port is free again until its server starts, so the system may offer it twice.
const handedOut = new Set<number>();

export async function freePort(host = '127.0.0.1'): Promise<number> {
  const port = await tryPort(0, host);
  if (handedOut.has(port)) return freePort(host);
  handedOut.add(port);
  return port;
}
