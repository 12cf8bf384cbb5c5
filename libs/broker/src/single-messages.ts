import { SHARED } from '@hookjet/records';
import type { Broker } from './broker';
import { BrokerUnavailable, JetStreamCode } from './errors';
import type { Stream } from './namespace';

/** The message at `seq` or, with a subject, that subject's first from there on. */
export interface MessageQuery {
  readonly seq: number;
  readonly next_by_subj?: string;
}

export interface FoundMessage {
  readonly subject: string;
  readonly sequence: number;
  readonly time: number;
  readonly data: Buffer;
  readonly rawHeaders?: Buffer;
}

interface Answer {
  readonly message?: { subject: string; seq: number; time: string; data?: string; hdrs?: string };
  readonly error?: { err_code: number; description: string };
}

const GONE: readonly number[] = [JetStreamCode.messageDeleteFailed, JetStreamCode.sequenceNotFound];

/** The answer carries the message in base64. */
export const answerBytes = (messageBytes: number): number => Math.ceil((messageBytes * 4) / 3);

/** Asks the stream's leader. The client's own call decodes a byte at a time, which is far slower. */
export async function readMessage(
  broker: Broker,
  workspace: number,
  stream: string,
  query: MessageQuery,
): Promise<FoundMessage | undefined> {
  const request = Buffer.from(JSON.stringify(query));
  const reply = await broker.budgets.requests
    .of(workspace)
    .during(1, () => broker.request(`$JS.API.STREAM.MSG.GET.${stream}`, request));
  const { message, error } = JSON.parse(reply.toString()) as Answer;
  if (error?.err_code === JetStreamCode.noMessage) return undefined;
  if (!message) throw new BrokerUnavailable('away', error?.description ?? 'NATS gave no message');
  const { subject, seq: sequence, time, data = '', hdrs } = message;
  const rawHeaders = hdrs ? Buffer.from(hdrs, 'base64') : undefined;
  return {
    subject,
    sequence,
    time: Date.parse(time),
    data: Buffer.from(data, 'base64'),
    rawHeaders,
  };
}

/** Likewise for a message of unknown size, within a workspace's share of what may be under way. */
export function readMessageInTurn(
  broker: Broker,
  workspace: number,
  stream: string,
  query: MessageQuery,
): Promise<FoundMessage | undefined> {
  return broker.budgets.reads
    .of(workspace)
    .during(answerBytes(broker.largestMessageBytes), () =>
      readMessage(broker, workspace, stream, query),
    );
}

/** One that is gone already is no fault. The client's own call costs several times as much. */
export async function deleteMessageInTurn(
  broker: Broker,
  workspace: number,
  stream: string,
  sequence: number,
): Promise<void> {
  const request = Buffer.from(JSON.stringify({ seq: sequence, no_erase: true }));
  const reply = await broker.budgets.requests
    .of(workspace)
    .during(1, () => broker.request(`$JS.API.STREAM.MSG.DELETE.${stream}`, request));
  const { error } = JSON.parse(reply.toString()) as Answer;
  if (error && !GONE.includes(error.err_code))
    throw new BrokerUnavailable('away', error.description);
}

/** Deletes it for good. That takes a write to the disk, during which its stream waits. */
export function overwriteMessage(broker: Broker, stream: string, sequence: number): Promise<void> {
  return broker.budgets.requests
    .of(SHARED)
    .during(1, () => broker.deleteMessage(stream, sequence, { overwrite: true }));
}

/** One at a time, so it needs no consumer. Messages that come meanwhile are left out. */
export async function* messagesOn(
  broker: Broker,
  { name, subject }: Stream,
): AsyncGenerator<FoundMessage> {
  const { last_seq } = await broker.stateOf(name);
  for (let seq = 1; seq <= last_seq;) {
    const message = await readMessageInTurn(broker, SHARED, name, { seq, next_by_subj: subject });
    if (!message || message.sequence > last_seq) return;
    yield message;
    seq = message.sequence + 1;
  }
}
