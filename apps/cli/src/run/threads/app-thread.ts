import { join } from 'node:path';
import { serialize } from 'node:v8';
import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
} from 'node:worker_threads';
import type { Settings } from '@hookjet/settings';
import { Log, logOutput, type MetricValues, type ObservedThread } from '@hookjet/telemetry';
import { Failure } from '../../failure';
import type { Role } from '../roles';
import type { WriteHealth } from '../write-health';
import type { Call, Calls, FromThread, Reply, ThreadData } from './protocol';

/** Three semi-spaces of 32 MB, twice V8's default, so that a delivery mostly ends between collections. */
const YOUNG_GENERATION_MB = 96;

type ResultOf<Name extends keyof Calls> = Awaited<ReturnType<Calls[Name]>>;

/** Some of the apps on a thread of their own, as the main thread sees them. If it dies, all do. */
export class AppThread implements ObservedThread {
  readonly name: string;
  private readonly port: MessagePort;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private lastId = 0;

  /** It loads its code at once, and runs nothing before `start`. */
  constructor(
    readonly roles: readonly Role[],
    private readonly logSettings: Settings,
  ) {
    this.name = roles.join('+');
    const { port1, port2 } = new MessageChannel();
    this.port = port1.on('message', (message: FromThread) => this.receive(message));
    const worker = new Worker(join(__dirname, 'thread-main.js'), {
      workerData: { roles, name: this.name, port: port2 } satisfies ThreadData,
      transferList: [port2],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    worker.once('error', (error) => this.endProcess(error));
    worker.once('exit', (code) => this.endProcess(new Error(`It exited with code ${code}`)));
    // Ahead of the log's own last flush.
    process.prependListener('exit', () => this.receiveTheRest());
  }

  start(settings: Settings, soleName: string | undefined): Promise<void> {
    // The API's thread keeps the whole of each pool, since its callers wait for connections.
    const databasePoolSize = Math.max(2, Math.ceil(settings.databasePoolSize / 2));
    return this.call('start', serialize({ ...settings, databasePoolSize }), soleName);
  }

  stop(): Promise<void> {
    return this.call('stop');
  }

  ping(): Promise<void> {
    return this.call('ping');
  }

  missing(): Promise<string[]> {
    return this.call('missing');
  }

  metrics(): Promise<MetricValues> {
    return this.call('metrics');
  }

  writeHealth(): Promise<WriteHealth> {
    return this.call('writeHealth');
  }

  private async call<Name extends keyof Calls>(
    name: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<ResultOf<Name>> {
    const id = ++this.lastId;
    this.port.postMessage({ id, name, args } satisfies Call);
    const reply = await new Promise<Reply>((resolve) => this.waiting.set(id, resolve));
    this.waiting.delete(id);
    if ('value' in reply) return reply.value as ResultOf<Name>;
    throw reply.foreseen ? new Failure(reply.error.message) : reply.error;
  }

  private receive(message: FromThread): void {
    if (typeof message === 'string') logOutput(this.logSettings).write(message);
    else this.waiting.get(message.id)?.(message);
  }

  private receiveTheRest(): void {
    for (let next; (next = receiveMessageOnPort(this.port));) {
      this.receive(next.message as FromThread);
    }
  }

  private endProcess(err: Error): void {
    this.receiveTheRest();
    new Log(this.logSettings).error(
      { thread: this.name, err },
      'A thread has died, so Hookjet ends',
    );
    process.exit(1);
  }
}
