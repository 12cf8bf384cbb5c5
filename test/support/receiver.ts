import http from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TLSSocket } from 'node:tls';
import { closeLater } from './leftovers';
import { listenOnFreePort } from './ports';

export interface ReceivedRequest {
  readonly method: string;
  /** The request target, exactly as it came. */
  readonly target: string;
  /** With names in lower case. */
  readonly headers: Record<string, string>;
  readonly rawHeaders: string[];
  readonly body: Buffer;
  readonly text: string;
  /** When its head arrived, by `Date.now()`. */
  readonly at: number;
  /** The common name of the client's certificate, under mutual TLS. */
  readonly clientName?: string;
  json(): ReturnType<typeof JSON.parse>;
}

export interface FullReply {
  status?: number;
  headers?: Record<string, string>;
  body?: string | Buffer;
  /** Milliseconds to wait before answering. */
  delay?: number;
}

/** `hang` leaves the response open (a script may write to it), and `reset` cuts the connection. */
export type Reply = number | FullReply | 'hang' | 'reset';

/** A list is used up in order, and its last reply repeats. */
export type ReplyScript =
  | Reply
  | Reply[]
  | ((request: ReceivedRequest, response: http.ServerResponse) => Reply | Promise<Reply>);

export interface ReceiverOptions {
  /** 200 by default. */
  reply?: ReplyScript;
  /** Serve HTTPS. With `clientCa`, demand a client certificate that it issued. */
  tls?: { cert: string; key: string; clientCa?: string };
  /** Echo URL challenges, and keep them in `challenges` instead of `requests`. */
  answerChallenges?: boolean;
  /** The host name in `url`, such as `hooks.test`. By default, the address. */
  hostname?: string;
  /** A loopback address to listen on. */
  address?: string;
  /** To share the port of a receiver at another address. */
  port?: number;
}

export class Receiver {
  readonly requests: ReceivedRequest[] = [];
  readonly challenges: ReceivedRequest[] = [];
  /** Every connection accepted so far, open or not. */
  connections = 0;
  port = 0;
  private readonly server: http.Server;
  private readonly sockets = new Set<Socket>();
  private readonly hanging = new Set<http.ServerResponse>();
  private script: ReplyScript = 200;

  constructor(private readonly options: ReceiverOptions) {
    const { cert, key, clientCa } = options.tls ?? {};
    this.server = options.tls
      ? https.createServer({ cert, key, ca: clientCa, requestCert: clientCa !== undefined })
      : http.createServer();
    this.server.on('request', (request, response) => this.receive(request, response));
    this.server.on('connection', (socket) => {
      this.connections += 1;
      this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));
    });
    this.replyWith(options.reply ?? 200);
  }

  get origin(): string {
    const { tls, hostname, address = '127.0.0.1' } = this.options;
    return `${tls ? 'https' : 'http'}://${hostname ?? address}:${this.port}`;
  }

  get url(): string {
    return `${this.origin}/hook`;
  }

  get openConnections(): number {
    return this.sockets.size;
  }

  async listen(): Promise<this> {
    this.port = await listenOnFreePort(this.server, this.options.address, this.options.port);
    return this;
  }

  replyWith(script: ReplyScript): void {
    this.script = Array.isArray(script) ? [...script] : script;
  }

  /** Answers the requests that are hanging now. */
  release(status = 200): void {
    for (const response of this.hanging) response.writeHead(status).end();
    this.hanging.clear();
  }

  /** Waits until `count` requests have come (that match `where`), and returns all such. */
  async waitFor(
    count = 1,
    options: { where?: (request: ReceivedRequest) => boolean; timeout?: number } = {},
  ): Promise<ReceivedRequest[]> {
    const { where = () => true, timeout = 30_000 } = options;
    const deadline = Date.now() + timeout;
    for (;;) {
      const found = this.requests.filter(where);
      if (found.length >= count) return found;
      if (Date.now() > deadline) {
        throw new Error(`${this.url} had ${found.length} of ${count} requests in ${timeout} ms`);
      }
      await sleep(10);
    }
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    for (const socket of this.sockets) socket.destroy();
    await closed;
  }

  private receive(message: http.IncomingMessage, response: http.ServerResponse): void {
    const at = Date.now();
    const chunks: Buffer[] = [];
    message.on('data', (chunk: Buffer) => chunks.push(chunk));
    message.on('end', () => {
      const request = record(message, Buffer.concat(chunks), at);
      if (this.options.answerChallenges && isChallenge(request)) {
        this.challenges.push(request);
        response.end(request.json().challenge);
      } else {
        this.requests.push(request);
        void this.answer(request, response);
      }
    });
  }

  private async answer(request: ReceivedRequest, response: http.ServerResponse): Promise<void> {
    const reply = await this.nextReply(request, response);
    if (reply === 'hang') {
      this.hanging.add(response.once('close', () => this.hanging.delete(response)));
    } else if (reply === 'reset') {
      response.destroy();
    } else {
      const full: FullReply = typeof reply === 'number' ? { status: reply } : reply;
      if (full.delay) await sleep(full.delay);
      response.statusCode = full.status ?? 200;
      response.setHeaders(new Map(Object.entries(full.headers ?? {}))).end(full.body);
    }
  }

  private nextReply(request: ReceivedRequest, response: http.ServerResponse) {
    const { script } = this;
    if (typeof script === 'function') return script(request, response);
    if (!Array.isArray(script)) return script;
    return (script.length > 1 ? script.shift() : script[0]) ?? 200;
  }
}

function record(message: http.IncomingMessage, body: Buffer, at: number): ReceivedRequest {
  const socket = message.socket as TLSSocket;
  return {
    method: message.method ?? '',
    target: message.url ?? '',
    headers: { ...message.headers } as Record<string, string>,
    rawHeaders: message.rawHeaders,
    body,
    at,
    clientName: socket.authorized ? String(socket.getPeerCertificate().subject.CN) : undefined,
    get text() {
      return body.toString();
    },
    json: () => JSON.parse(body.toString()),
  };
}

const isChallenge = (request: ReceivedRequest): boolean =>
  request.text.startsWith('{"type":"url_verification"');

/** An HTTP or HTTPS server on loopback that records what it is sent. */
export function startReceiver(options: ReceiverOptions = {}): Promise<Receiver> {
  const receiver = new Receiver(options);
  closeLater(() => receiver.close());
  return receiver.listen();
}

export const eventIds = (requests: ReceivedRequest[]): string[] =>
  requests.map(({ headers }) => headers['webhook-id']);

/** The most requests that arrived within any one second. */
export function busiestSecond(requests: ReceivedRequest[]): number {
  const times = requests.map(({ at }) => at).sort((a, b) => a - b);
  return Math.max(
    ...times.map((start, index) => times.slice(index).filter((at) => at < start + 1000).length),
  );
}
