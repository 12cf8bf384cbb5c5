import { createServer, type Socket } from 'node:net';
import {
  type Certificate,
  closeLater,
  issueServerCertificate,
  type Receiver,
  type ReceiverOptions,
  sharedHookjet,
  startReceiver,
} from '../../support';
import { listenOnFreePort } from '../../support/ports';

let certificate: Promise<Certificate> | undefined;

/** At `https://hooks.test:PORT`, with a certificate that the shared stack trusts. */
export async function startSecureReceiver(options: ReceiverOptions = {}): Promise<Receiver> {
  certificate ??= issueServerCertificate(sharedHookjet().authority);
  return startReceiver({ hostname: 'hooks.test', tls: await certificate, ...options });
}

/** An HTTPS URL whose connections are accepted, and then left to `handle`. */
export async function startGate(handle: (socket: Socket) => void): Promise<string> {
  const server = createServer((socket) => {
    closeLater(async () => void socket.destroy());
    handle(socket.on('error', () => undefined));
  });
  const port = await listenOnFreePort(server);
  closeLater(async () => void server.close());
  return `https://hooks.test:${port}/`;
}
