import { type FrameParts, sizeOf } from '@hookjet/records';
import { ErrorCode, type MsgHdrs, type NatsConnection, NatsError } from 'nats';
import type { MsgHdrsImpl, NatsConnectionImpl } from 'nats/lib/nats-base-client/internal_mod';

const CRLF = Buffer.from('\r\n');

/** As the client's `publish`, which would need the parts copied into one buffer. */
export function publishParts(
  connection: NatsConnection,
  subject: string,
  parts: FrameParts,
  { reply, headers }: { reply: string; headers?: MsgHdrs },
): void {
  if (parts.length === 1) return connection.publish(subject, parts[0], { reply, headers });
  const client = connection as NatsConnectionImpl;
  client._check(subject, false, true);
  const head = (headers as MsgHdrsImpl | undefined)?.encode();
  const bytes = (head?.length ?? 0) + sizeOf(parts);
  if (bytes > (client.info?.max_payload ?? Infinity))
    throw NatsError.errorForCode(ErrorCode.MaxPayloadExceeded);
  const line = head ? `HPUB ${subject} ${reply} ${head.length}` : `PUB ${subject} ${reply}`;
  client.protocol.sendCommand(`${line} ${bytes}\r\n`, ...(head ? [head] : []), ...parts, CRLF);
}
