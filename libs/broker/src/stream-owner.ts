import { decodeFrame, encodeFrame } from '@hookjet/records';
import type { Settings } from '@hookjet/settings';
import { type Link, linkTo } from './ensure-streams';
import { ignoring, JetStreamCode } from './errors';
import type { Namespace } from './namespace';
import { persist } from './persist';

const subjectIn = ({ state }: Namespace): string => `${state.subject}.owner`;
/** A stream that has just been given more copies answers once it has a leader. */
const ELECTION_MS = 30_000;

export async function ownerOfStreams({ manager, namespace }: Link): Promise<string | undefined> {
  const stored = await manager.streams
    .getMessage(namespace.state.name, { last_by_subj: subjectIn(namespace) })
    .catch(ignoring(JetStreamCode.noMessage));
  return stored && decodeFrame<{ database: string }>(Buffer.from(stored.data)).head.database;
}

/** The id of the database that the streams belong to. New streams become `database`'s. */
export async function claimStreams(
  link: Link,
  database: string,
  takeOver = false,
): Promise<string> {
  const owner = takeOver ? undefined : await ownerOfStreams(link);
  if (owner) return owner;
  await link.connection.jetstream().publish(subjectIn(link.namespace), encodeFrame({ database }));
  return database;
}

/** For a command, which has no standing connection. */
export async function claimStreamsOnce(
  settings: Settings,
  database: string,
  takeOver: boolean,
): Promise<string> {
  const link = await linkTo(settings);
  let failure: unknown;
  return persist(
    () => claimStreams(link, database, takeOver),
    AbortSignal.timeout(ELECTION_MS),
    (error) => (failure = error),
  )
    .catch(() => {
      throw failure;
    })
    .finally(() => link.connection.close());
}
