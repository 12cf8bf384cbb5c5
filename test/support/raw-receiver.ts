import net, { type Socket } from 'node:net';
import tls from 'node:tls';
import type { Certificate } from './certificates';
import { closeLater } from './leftovers';
import { listenOnFreePort } from './ports';

/** `plain` is the TCP socket under `socket`, or the same one where there is no TLS. */
export type RawScript = (socket: Socket, request: string, plain: Socket) => unknown;

export interface RawReceiver {
  readonly url: string;
  /** Each whole request, in Latin-1. */
  readonly requests: string[];
  readonly connections: number;
  close(): void;
}

/** A server that answers each request with any bytes at all. With `early`, before its body. */
export async function startRawReceiver(
  script: RawScript,
  options: { tls?: Certificate; early?: boolean } = {},
): Promise<RawReceiver> {
  const requests: string[] = [];
  const sockets: Socket[] = [];
  const secureContext = options.tls && tls.createSecureContext(options.tls);
  const server = net.createServer({ noDelay: true }, (plain) => {
    const socket = secureContext
      ? new tls.TLSSocket(plain, { isServer: true, secureContext })
      : plain;
    sockets.push(socket.on('error', () => undefined));
    let [text, length] = ['', Infinity];
    socket.on('data', (bytes: Buffer) => {
      text += bytes.toString('latin1');
      if (length === Infinity && text.includes('\r\n\r\n')) {
        length = text.indexOf('\r\n\r\n') + 4 + Number(/content-length: (\d+)/i.exec(text)?.[1]);
        if (options.early) script(socket, text, plain);
      }
      if (text.length < length) return;
      requests.push(text);
      if (!options.early) script(socket, text, plain);
      [text, length] = ['', Infinity];
    });
  });
  const close = (): void => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  closeLater(close);
  const port = await listenOnFreePort(server);
  return {
    url: `${options.tls ? 'https' : 'http'}://127.0.0.1:${port}/hook`,
    requests,
    get connections() {
      return sockets.length;
    },
    close,
  };
}
