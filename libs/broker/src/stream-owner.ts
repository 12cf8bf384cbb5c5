import { decodeFrame, encodeFrame } from '@hookjet/records';
import type { Settings } from '@hookjet/settings';
import type { JetStreamManager, NatsConnection } from 'nats';
import { connectToNats } from './connect';
import { natsConnectionOptions } from './connection-options';
import { ignoring, JetStreamCode } from './errors';
import { STATE } from './layout';
import { persist } from './persist';

const SUBJECT = `${STATE.subject}.owner`;
/** A stream that has just been given more copies answers once it has a leader. */
const ELECTION_MS = 30_000;

export async function ownerOfStreams({ streams }: JetStreamManager): Promise<string | undefined> {
  const stored = await streams
    .getMessage(STATE.name, { last_by_subj: SUBJECT })
    .catch(ignoring(JetStreamCode.noMessage));
  return stored && decodeFrame<{ database: string }>(Buffer.from(stored.data)).head.database;
}

/** The id of the database that the streams belong to. New streams become `database`'s. */
export async function claimStreams(
  connection: NatsConnection,
  database: string,
  takeOver = false,
): Promise<string> {
  const manager = await connection.jetstreamManager({ checkAPI: false });
  const owner = takeOver ? undefined : await ownerOfStreams(manager);
  if (owner) return owner;
  await connection.jetstream().publish(SUBJECT, encodeFrame({ database }));
  return database;
}

/** For a command, which has no standing connection. */
export async function claimStreamsOnce(
  settings: Settings,
  database: string,
  takeOver: boolean,
): Promise<string> {
  const connection = await connectToNats(natsConnectionOptions(settings));
  let failure: unknown;
  return persist(
    () => claimStreams(connection, database, takeOver),
    AbortSignal.timeout(ELECTION_MS),
    (error) => (failure = error),
  )
    .catch(() => {
      throw failure;
    })
    .finally(() => connection.close());
}
