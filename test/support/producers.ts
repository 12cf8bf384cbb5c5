import { join } from 'node:path';
import {
  credentials,
  loadPackageDefinition,
  Metadata,
  type ServiceClientConstructor,
  type ServiceError,
} from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { protoPath as healthProto } from 'grpc-health-check';
import { headers as natsHeaders } from 'nats';
import type { Json } from './api';
import type { AppView } from './app';
import { connectToNats } from './nats';

export const TRANSPORTS = ['rest', 'grpc', 'nats'] as const;
export type Transport = (typeof TRANSPORTS)[number];

const EVENTS_PROTO = join(__dirname, '../../proto/hookjet/v1/events.proto');
const PAYLOADS = ['data', 'workspace_data'];

/** In an event, a payload that is a Buffer goes as it is, and any other is written as JSON. */
export function eventAsJson(value: Json): Buffer {
  if (Buffer.isBuffer(value)) return value;
  if (typeof value !== 'object' || value === null) return Buffer.from(JSON.stringify(value));
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const parts = Object.entries(value)
    .filter(([, each]) => each !== undefined)
    .flatMap(([name, each], index) => [
      Buffer.from((index > 0 ? ',' : '') + (open === '{' ? `${JSON.stringify(name)}:` : '')),
      eventAsJson(each),
    ]);
  return Buffer.concat([Buffer.from(open), ...parts, Buffer.from(close)]);
}

export function eventAsMessage(event: Json): Json {
  const message = { ...event, recipients: event.recipients?.map(eventAsMessage) };
  for (const name of PAYLOADS) message[name] &&= eventAsJson(event[name]);
  return message;
}

export function metadataOf(headers: Record<string, string>): Metadata {
  const metadata = new Metadata();
  for (const [name, value] of Object.entries(headers)) metadata.set(name, value);
  return metadata;
}

/** Ordinary clients of the three transports. `headers` are the operator's key unless given. */
export async function connectProducers(app: AppView, natsUrl: string) {
  const { hookjet, grpc } = loadPackageDefinition(
    loadSync([EVENTS_PROTO, healthProto], { keepCase: true }),
  ) as Json;
  const open = (Client: ServiceClientConstructor) =>
    new Client(app.grpcAddress, credentials.createInsecure());
  const events = open(hookjet.v1.Events);
  const health = open(grpc.health.v1.Health);
  const nats = await connectToNats(natsUrl);
  const operator = { Authorization: `Bearer ${app.operatorKey}` };

  /** A failure is `{ error: { code, detail }, status, retryAfter }`. */
  const call = (
    method: string,
    request: object,
    headers: Record<string, string> = operator,
  ): Promise<Json> =>
    new Promise((resolve) => {
      events[method](request, metadataOf(headers), (error: ServiceError | null, answer: Json) => {
        if (!error) return resolve(answer);
        const { 'hookjet-code': code, 'retry-after': retryAfter } = error.metadata.getMap();
        resolve({ error: { code, detail: error.details }, status: error.code, retryAfter });
      });
    });

  const senders = {
    async rest(event: Json, headers: Record<string, string>): Promise<Json> {
      const answer = await app.api
        .as(undefined)
        .post('/v1/events', eventAsJson(event), { headers });
      const { status, body } = answer;
      return status === 202
        ? body
        : { error: body, status, retryAfter: answer.headers['retry-after'] };
    },
    async grpc(event: Json, headers: Record<string, string>): Promise<Json> {
      const answer = await call('Publish', eventAsMessage(event), headers);
      return answer.error ? answer : { duplicate: false, ...answer };
    },
    async nats(event: Json, headers: Record<string, string>): Promise<Json> {
      const options = { headers: natsHeaders(), timeout: 60_000 };
      for (const [name, value] of Object.entries(headers)) options.headers.set(name, value);
      return (await nats.request('hookjet.publish', eventAsJson(event), options)).json();
    },
  };

  return {
    call,
    publish: (transport: Transport, event: Json, headers: Record<string, string> = operator) =>
      senders[transport](event, headers),
    /** By NATS, asking for no answer. */
    emit(event: Json): Promise<void> {
      const headers = natsHeaders();
      headers.set('Authorization', operator.Authorization);
      nats.publish('hookjet.publish', eventAsJson(event), { headers });
      return nats.flush();
    },
    stream: (headers: Record<string, string> = operator) =>
      events.PublishStream(metadataOf(headers)),
    isServing: (service = ''): Promise<boolean> =>
      new Promise((resolve, reject) => {
        health.Check({ service }, (error: Error | null, answer: Json) =>
          error ? reject(error) : resolve(answer.status === 1),
        );
      }),
    async close(): Promise<void> {
      events.close();
      health.close();
      await nats.close();
    },
  };
}
