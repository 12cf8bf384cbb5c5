import type { JetStreamManager, NatsConnection, StreamInfo } from 'nats';
import { ServerUnfit } from './errors';
import { isOurs, signalSubject } from './layout';

const SUBJECT = signalSubject('rewound');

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
  private serverId?: string;
  /** Lasts until the server is restarted. */
  fault?: ServerUnfit;

  constructor(
    private readonly connection: NatsConnection,
    private readonly streams: JetStreamManager['streams'],
    private readonly onFault: () => void,
  ) {
    connection.subscribe(SUBJECT, { callback: (error) => error ?? this.raise() });
  }

  /** At each connection. A server has a new id after a restart. */
  meet(serverId: string | undefined): void {
    if (serverId === this.serverId) return;
    this.serverId = serverId;
    this.fault = undefined;
    this.reached.clear();
  }

  async survey(): Promise<void> {
    if (this.connection.info?.cluster) return;
    for await (const info of this.streams.list()) if (isOurs(info.config.name)) this.judge(info);
  }

  /** Whether a write that was given this sequence comes after all that the stream had. */
  follows(stream: string, sequence: number): boolean {
    const reached = this.reached.get(stream);
    if (!reached) return true;
    if (sequence <= reached.sequence) return false;
    reached.sequence = sequence;
    return true;
  }

  /** After a write that failed, or did not follow. False also if the server cannot say. */
  async isSound(stream: string): Promise<boolean> {
    if (this.connection.info?.cluster) return true;
    const before = this.reached.get(stream)?.sequence;
    const info = await this.streams.info(stream).catch(() => undefined);
    if (info) this.judge(info, before);
    return info !== undefined && !this.fault;
  }

  private judge(info: StreamInfo, reachedBefore = 0): void {
    const { config, created, state } = info;
    const isKnown = this.reached.get(config.name)?.created === created;
    if (!isKnown) this.reached.set(config.name, { created, sequence: state.last_seq });
    if (!isJustRewound(info) && !(isKnown && state.last_seq < reachedBefore)) return;
    this.connection.publish(SUBJECT);
    this.raise();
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
