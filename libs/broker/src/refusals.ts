import { createInbox, ErrorCode, headers, type NatsConnection, NatsError, type Status } from 'nats';
import { hasCode, JetStreamCode, ServerUnfit } from './errors';
import type { StreamPlan } from './layout';
import type { Namespace } from './namespace';

const ENABLE_JETSTREAM = "Enable JetStream on the server, and for the account of Hookjet's user";

/** Refusals that no wait will end, each with its way out. */
const MENDS: [code: number, mend: string][] = [
  [JetStreamCode.notEnabled, ENABLE_JETSTREAM],
  [JetStreamCode.notEnabledForAccount, ENABLE_JETSTREAM],
  [
    JetStreamCode.noTier,
    'Set HOOKJET_STREAM_REPLICAS to the copies of a tier that the account has',
  ],
  [
    JetStreamCode.notClustered,
    'Unset HOOKJET_STREAM_REPLICAS, or make the server one of a cluster',
  ],
  [JetStreamCode.tooManyStreams, "Raise the account's max_streams"],
  [JetStreamCode.tooManyConsumers, "Raise the account's max_consumers"],
  [
    JetStreamCode.sizeRequired,
    "Turn off the account's max_bytes_required: the streams were made without it",
  ],
  [JetStreamCode.streamTooLarge, "Raise the account's disk_max_stream_bytes"],
  [JetStreamCode.storageExceeded, 'Raise max_file_store, or set a lower HOOKJET_STORAGE_LIMIT'],
  [
    JetStreamCode.subjectsOverlap,
    "Set a HOOKJET_NAMESPACE that begins no other stream's subjects, or give Hookjet an account of its own",
  ],
  [JetStreamCode.invalidConfig, "Change the server's jetstream.limits to allow it"],
];

/** Says what a refusal of a permission asks of the operator. */
export function deniedIn(
  { permissionContext: denied }: Pick<Status, 'permissionContext'>,
  { everySubject, leases }: Namespace,
): string | undefined {
  if (!denied) return undefined;
  const verb = denied.operation === 'publish' ? 'publish' : 'subscribe';
  return `Hookjet's NATS user may not ${verb} to ${denied.subject}. Let it publish to ${everySubject}, $JS.API.>, $JS.ACK.>, ${leases.subject}.> and _INBOX.>, and subscribe to ${everySubject}`;
}

/** Undefined if waiting may mend the error. */
export function lastingRefusal(
  error: unknown,
  { info }: NatsConnection,
  namespace: Namespace,
): ServerUnfit | undefined {
  if (error instanceof ServerUnfit) return error;
  if (!(error instanceof NatsError)) return undefined;
  const denied = deniedIn(error, namespace);
  if (denied) return new ServerUnfit(denied);
  // Elsewhere in a cluster, a server that has JetStream may still be starting.
  if (error.code === (ErrorCode.NoResponders as string) && !info?.jetstream && !info?.cluster) {
    return new ServerUnfit(`The server has no JetStream. ${ENABLE_JETSTREAM}`);
  }
  const mend =
    hasCode(error, JetStreamCode.noPeers) && /ha assets/i.test(error.message)
      ? "Raise the servers' jetstream.limits.max_ha_assets"
      : MENDS.find(([code]) => hasCode(error, code))?.[1];
  return mend ? new ServerUnfit(`NATS says "${error.message}". ${mend}`) : undefined;
}

/**
 * NATS tells of a missing permission only when it is used, so this uses those that the apps need, in
 * ways that change nothing: no stream has the expected name, and no consumer the given one.
 */
export async function tryPermissions(
  connection: NatsConnection,
  namespace: Namespace,
  plans: StreamPlan[],
): Promise<void> {
  const refused = headers();
  refused.set('Nats-Expected-Stream', 'none');
  for (const subject of plans.flatMap(({ subjects = [] }) => subjects)) {
    connection.publish(subject.replace('>', '0.0'), undefined, { headers: refused });
  }
  const { name } = namespace.dispatch(0);
  const reply = createInbox(namespace.inboxPrefix);
  for (const action of ['CREATE', 'INFO', 'DELETE', 'MSG.NEXT']) {
    connection.publish(`$JS.API.CONSUMER.${action}.${name}.none`, undefined, { reply });
  }
  connection.publish(`$JS.ACK.${name}.none.0.0.0.0.0`);
  await connection.flush();
}
