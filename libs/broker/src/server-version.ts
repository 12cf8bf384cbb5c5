import { Outage } from '@hookjet/errors';
import { isAtLeast, OLDEST_NATS, type Settings } from '@hookjet/settings';
import { connect, type ServerInfo } from 'nats';
import { natsConnectionOptions } from './connection-options';

/** A server that is slower than this to answer is judged when the app reaches it. */
const FIRST_LOOK_MS = 1000;

/** To a running app it is an outage, which an upgrade of the server ends. */
export class ServerTooOld extends Outage {}

export function faultOfServer(server: ServerInfo | undefined): ServerTooOld | undefined {
  if (!server || isAtLeast(server.version, OLDEST_NATS)) return undefined;
  return new ServerTooOld(
    `HOOKJET_NATS_URL leads to nats-server ${server.version}, which can strand retries. ` +
      `Upgrade it to ${OLDEST_NATS} or later, which opens the same store. ` +
      'Or leave HOOKJET_NATS_URL unset, and hookjet up runs a server of its own',
  );
}

/** Rejects if the server is away, refuses us or is too old. */
export async function checkServer(settings: Settings): Promise<void> {
  const connection = await connect(natsConnectionOptions(settings));
  const fault = faultOfServer(connection.info);
  await connection.close();
  if (fault) throw fault;
}

/** For a command that is starting. A server that is away has no fault yet. */
export async function findFaultOfServer(settings: Settings): Promise<ServerTooOld | undefined> {
  const options = { ...natsConnectionOptions(settings), timeout: FIRST_LOOK_MS };
  const connection = await connect(options).catch(() => undefined);
  const fault = faultOfServer(connection?.info);
  await connection?.close();
  return fault;
}
