import { setTimeout as sleep } from 'node:timers/promises';
import { AckPolicy, type ServerInfo, type StreamInfo } from 'nats';
import type { Link } from './ensure-streams';
import { ignoring, JetStreamCode, type PublishRefused, ServerUnfit } from './errors';

const TOPIC = 'rewound';
/** The server rewinds on another thread, which can be later than its answer. */
const SECOND_LOOK_MS = 100;

interface Reached {
  /** A stream that is made anew starts again at 1, and rightly so. */
  readonly created: string;
  sequence: number;
}

/** As the failed write leaves it. Once it has stored another message, it looks sound. */
const isJustRewound = ({ state }: StreamInfo): boolean =>
  state.last_seq === 0 && (state.messages > 0 || state.first_seq > 1);

/**
 * When a full disk cuts short the first message of a file, 2.10 numbers the stream from 1 again. It
 * goes on confirming writes, which no reader gets, until it is restarted. This notices that on a lone
 * server, and tells the other processes. In a cluster, a server with a full disk stops storing.
 */
export class RewindWatch {
  private readonly reached = new Map<string, Reached>();
  private server?: ServerInfo;
  /** Lasts until the server is restarted. */
  fault?: ServerUnfit;

  constructor(
    private readonly link: Link,
    private readonly onFault: () => void,
  ) {
    link.connection.subscribe(link.namespace.signal(TOPIC), {
      callback: (error) => error ?? this.raise(),
    });
  }

  /** At each connection. A server has a new id after a restart. */
  meet(server: ServerInfo | undefined): void {
    if (server?.server_id === this.server?.server_id) return;
    this.server = server;
    this.fault = undefined;
    this.reached.clear();
  }

  async survey(): Promise<void> {
    if (this.server?.cluster) return;
    const { streams, consumers } = this.link.manager;
    for await (const info of streams.list())
      if (this.link.namespace.owns(info.config.name)) await this.judge(info);
    const isMarked = await consumers
      .info(this.link.namespace.layout.name, this.mark)
      .catch(ignoring(JetStreamCode.consumerNotFound));
    if (isMarked) this.raise();
  }

  /** Whether a write that was given this sequence comes after all that the stream had. */
  follows(stream: string, sequence: number): boolean {
    const reached = this.reached.get(stream);
    if (!reached) return true;
    if (sequence <= reached.sequence) return false;
    reached.sequence = sequence;
    return true;
  }

  /** False also if the server cannot say. */
  async isSound(stream: string): Promise<boolean> {
    const before = this.reached.get(stream)?.sequence;
    const info = await this.link.manager.streams.info(stream).catch(() => undefined);
    if (info) await this.judge(info, before);
    return info !== undefined && !this.fault;
  }

  /** Looks before the writer tries again. A stream at its own limit has written nothing. */
  async lookAfter({ code, message }: PublishRefused, stream: string): Promise<void> {
    if (this.server?.cluster || code !== JetStreamCode.storeFailed || /maximum/.test(message))
      return;
    if (!(await this.isSound(stream))) return;
    await sleep(SECOND_LOOK_MS);
    await this.isSound(stream);
  }

  /** A consumer that tells processes which start later. It is in memory, so it needs no disk. */
  private get mark(): string {
    return `rewound_${this.server?.server_id}`;
  }

  private async judge(info: StreamInfo, reachedBefore = 0): Promise<void> {
    const { config, created, state } = info;
    const isKnown = this.reached.get(config.name)?.created === created;
    if (!isKnown) this.reached.set(config.name, { created, sequence: state.last_seq });
    if (!isJustRewound(info) && !(isKnown && state.last_seq < reachedBefore)) return;
    this.link.connection.publish(this.link.namespace.signal(TOPIC));
    this.raise();
    const mark = { durable_name: this.mark, ack_policy: AckPolicy.None, mem_storage: true };
    await this.link.manager.consumers
      .add(this.link.namespace.layout.name, mark)
      .catch(() => undefined);
  }

  private raise(): void {
    if (this.fault) return;
    this.fault = new ServerUnfit(
      'After a full disk, nats-server has lost its place in a stream and would lose what it is given. ' +
        'Make room on its disk, and restart it',
    );
    this.onFault();
  }
}
