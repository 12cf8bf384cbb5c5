import type { Readable } from 'node:stream';
import {
  ServerInterceptingCall,
  type ServerInterceptingCallInterface,
  type ServerListener,
  type ServerMethodDefinition,
} from '@grpc/grpc-js';
import { Injectable } from '@nestjs/common';
import { MARGIN_BYTES, tooLarge } from '@hookjet/payload';
import { Settings } from '@hookjet/settings';
import { SMALL_BYTES, type Upload, Uploads } from '../../http';
import { IngestService } from '../ingest.service';
import { isRefused, NO_ROOM } from '../result';
import { Tally } from '../tally';
import { headersOf, statusOf } from './grpc-status';

type Method = ServerMethodDefinition<unknown, unknown>;

/** Any other service, a new one too, needs a producer's key. */
const PUBLIC_SERVICES = /^\/grpc\.(health|reflection)\./;

/** grpc-js tells nothing of a message until it has all of it, so its HTTP/2 stream is watched. */
const streamOf = (call: ServerInterceptingCallInterface): Readable =>
  (call as unknown as { stream: Readable }).stream;

/** Stands before every call: no message is read without a key, or past the cap on uploads. */
@Injectable()
export class CallGate {
  constructor(
    private readonly settings: Settings,
    private readonly ingest: IngestService,
    private readonly uploads: Uploads,
    private readonly tally: Tally,
  ) {}

  get maxMessageBytes(): number {
    return Math.max(this.settings.maxBatchBytes, this.settings.maxEventBytes);
  }

  intercept(method: Method, call: ServerInterceptingCallInterface): ServerInterceptingCall {
    const listener = PUBLIC_SERVICES.test(method.path)
      ? this.forAnyone(call)
      : this.forProducer(method, call);
    return new ServerInterceptingCall(call, { start: (next) => next(listener) });
  }

  private forProducer(method: Method, call: ServerInterceptingCallInterface): ServerListener {
    const upload = this.watch(call);
    return {
      onReceiveMetadata: (metadata, next) =>
        void this.ingest.authenticate('grpc', headersOf(metadata)).then((caller) => {
          if (isRefused(caller)) call.sendStatus(statusOf(caller));
          else next(metadata);
        }),
      onReceiveMessage: (message, next): void => {
        // A stream bounds what it has read by itself.
        if (method.requestStream) upload.release();
        else upload.complete();
        next(message);
      },
    };
  }

  /** Health checks and reflection need no key, and their messages are a few names. */
  private forAnyone(call: ServerInterceptingCallInterface): ServerListener {
    let bytes = 0;
    streamOf(call).on('data', ({ length }: Buffer) => {
      if ((bytes += length) > SMALL_BYTES)
        call.sendStatus(statusOf(tooLarge('message', SMALL_BYTES)));
    });
    return {
      onReceiveMessage: (message, next): void => {
        bytes = 0;
        next(message);
      },
    };
  }

  /** A message's size is not known: it gets an event's room, and a batch's if it outgrows that. */
  private watch(call: ServerInterceptingCallInterface): Upload {
    const stream = streamOf(call);
    const eventBytes = this.settings.maxEventBytes + MARGIN_BYTES;
    const upload = this.uploads.watch(
      stream,
      (received) => (received <= eventBytes ? eventBytes : this.maxMessageBytes),
      () => call.sendStatus(statusOf(this.tally.refuse('grpc', NO_ROOM))),
    );
    stream.once('close', () => upload.release());
    return upload;
  }
}
