import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import type { Duplex } from 'node:stream';
import type { Certificate } from './certificates';
import { listenOnFreePort } from './ports';

export interface TestProxy {
  /** With its password, for HOOKJET_PROXY_URL. */
  readonly url: string;
  /** The `host:port` of each CONNECT that had the password. */
  readonly tunnels: string[];
  close(): Promise<void>;
}

const CREDENTIALS = `Basic ${btoa('hookjet:p@ss word')}`;

/** An HTTP proxy that wants a password, and tunnels to loopback addresses only. */
export async function startProxy(tls?: Certificate): Promise<TestProxy> {
  const tunnels: string[] = [];
  const clients = new Set<Duplex>();
  const server: http.Server = tls ? https.createServer(tls) : http.createServer();
  server.on('connect', ({ url = '', headers }, client) => {
    clients.add(client.on('error', () => undefined));
    const refuse = (status: string) => void client.end(`HTTP/1.1 ${status}\r\n\r\n`);
    if (headers['proxy-authorization'] !== CREDENTIALS) return refuse('407 Who are you');
    tunnels.push(url);
    const [, host, port] = /^(127\.\d+\.\d+\.\d+):(\d+)$/.exec(url) ?? [];
    if (!host) return refuse('403 Forbidden');
    const receiver = net.connect(Number(port), host, () => {
      client.write('HTTP/1.1 200 Connected\r\n\r\n');
      client.pipe(receiver).pipe(client);
    });
    receiver.on('error', () => refuse('502 Bad Gateway'));
    client.on('close', () => receiver.destroy());
  });
  const port = await listenOnFreePort(server);

  return {
    url: `${tls ? 'https' : 'http'}://hookjet:p%40ss%20word@127.0.0.1:${port}`,
    tunnels,
    close: async () => {
      for (const client of clients) client.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
