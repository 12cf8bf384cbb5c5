import { hash } from 'node:crypto';
import type { SourceMessage } from '@hookjet/broker';
import { type EventLimits, openNestEnvelope, readDocument, readEvent } from '@hookjet/payload';
import { compileMap, type EventMaker } from '@hookjet/policy';
import type { ProducerMessage } from '@hookjet/storage';
import { type Call, isRefused, type Reading } from '../ingest';
import type { Source } from './source-store';

/** A service that once published to Hookjet itself may still send its key. */
const CREDENTIALS = ['authorization', 'proxy-authorization', 'x-api-key', 'cookie'];

export interface MessageOfSource extends ProducerMessage {
  readonly ref: SourceMessage;
}

/** The time of storing tells a stream from one that has been made again under its name. */
export function forwardedFrom(source: Source, message: SourceMessage): MessageOfSource {
  const { sequence, storedAt, subject, body } = message;
  const headers = Object.entries(message.headers).filter(([name]) => !CREDENTIALS.includes(name));
  return {
    origin: `${source.name}.${sequence}.${storedAt}`,
    publishedAt: Number(storedAt.slice(0, -6)),
    subject,
    headers: Object.fromEntries(headers),
    body,
    ref: message,
  };
}

/** Reads one source's messages as events. */
export class SourceEvents {
  private readonly makeEvent?: EventMaker;
  private readonly workspaces: ReadonlySet<string> | null;

  constructor(readonly source: Source) {
    this.makeEvent = source.map ? compileMap(source.map) : undefined;
    this.workspaces = source.workspaces && new Set(source.workspaces);
  }

  newCall(): Call {
    const producer = { source: this.source.name, workspaces: this.workspaces };
    return { transport: 'source', producer, startedAt: Date.now() };
  }

  read(message: ProducerMessage, limits: EventLimits): Reading {
    const json = this.jsonOf(message, limits);
    const reading = isRefused(json) ? json : readEvent(json, limits);
    const messageId = message.headers?.['nats-msg-id'];
    if (!messageId || isRefused(reading) || reading.id || reading.idempotencyKey) return reading;
    const idempotencyKey = `Nats-Msg-Id:${hash('sha1', `${this.source.name} ${messageId}`)}`;
    return { ...reading, idempotencyKey };
  }

  private jsonOf(
    { body, subject = '', headers = {} }: ProducerMessage,
    limits: EventLimits,
  ): ReturnType<EventMaker> {
    const envelope = openNestEnvelope(body);
    if (!this.makeEvent) return envelope?.data ?? body;
    // A body of the provider's own may well have a `pattern` and `data`.
    const document = readDocument(envelope?.pattern === subject ? envelope.data : body, limits);
    return isRefused(document) ? document : this.makeEvent({ subject, headers, body: document });
  }
}
