import { isAtLeast, OLDEST_NATS, type Settings } from '@hookjet/settings';
import type { ServerInfo } from 'nats';
import { connectToNats } from './connect';
import { natsConnectionOptions } from './connection-options';
import { ServerUnfit } from './errors';

/** A server that is slower than this to answer is judged when the app reaches it. */
const FIRST_LOOK_MS = 1000;
/** Half of this goes to a message's head and a body's envelope. */
const LEAST_MAX_PAYLOAD = 64 * 1024;

export function faultOfServer(server: ServerInfo | undefined): ServerUnfit | undefined {
  if (server && server.max_payload < LEAST_MAX_PAYLOAD) {
    return new ServerUnfit(
      `HOOKJET_NATS_URL leads to a server with a max_payload of ${server.max_payload} bytes. ` +
        'Raise it to 64KB at least, or to 2MB for events of the default HOOKJET_MAX_EVENT_BYTES',
    );
  }
  if (!server || isAtLeast(server.version, OLDEST_NATS)) return undefined;
  return new ServerUnfit(
    `HOOKJET_NATS_URL leads to nats-server ${server.version}, which can strand retries. ` +
      `Upgrade it to ${OLDEST_NATS} or later, which opens the same store. ` +
      'Or leave HOOKJET_NATS_URL unset, and hookjet up runs a server of its own',
  );
}

/** For a command that is starting. A server that is away has no fault yet. */
export async function findFaultOfServer(settings: Settings): Promise<ServerUnfit | undefined> {
  const options = { ...natsConnectionOptions(settings), timeout: FIRST_LOOK_MS };
  const connection = await connectToNats(options).catch(() => undefined);
  const fault = faultOfServer(connection?.info);
  await connection?.close();
  return fault;
}
