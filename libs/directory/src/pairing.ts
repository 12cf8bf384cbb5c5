import { Broker, claimStreams } from '@hookjet/broker';
import { Outage } from '@hookjet/errors';
import { Database, readDatabaseId, readNamespace } from '@hookjet/storage';
import { Faults, Log, Readiness } from '@hookjet/telemetry';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';

const CHECK_INTERVAL_MS = 2000;
const COMPLAINT_INTERVAL_MS = 60_000;
const FOREIGN = 'it is not the database that the streams belong to';

/** What a process does for the installation as a whole, in place of its other replicas. */
export interface Duty {
  stop(): Promise<void>;
}

/**
 * To any database but their own, all the streams' work is for workspaces that do not exist, and
 * would be dropped. So another database counts as an outage, and the work waits.
 */
@Injectable()
export class Pairing implements OnModuleInit, OnApplicationShutdown {
  private timer?: NodeJS.Timeout;
  private paired = false;
  private readonly listeners: (() => void)[] = [];
  private complainedAt = 0;
  /** That the database named when it was last asked. */
  private namespace?: string;

  constructor(
    private readonly database: Database,
    private readonly broker: Broker,
    private readonly log: Log,
    private readonly faults: Faults,
    readiness: Readiness,
  ) {
    readiness.register('own_database', () => this.paired || !broker.connected);
  }

  /** Whether Postgres has been usable, and was the streams' own when it last answered. */
  get isPaired(): boolean {
    return this.paired;
  }

  /** A replica that cannot work must not take partitions or events from one that can. */
  whilePaired(begin: () => Duty): void {
    let duty: Duty | undefined;
    let turn = Promise.resolve();
    const adjust = async (): Promise<void> => {
      if (this.paired) return void (duty ??= begin());
      await duty?.stop();
      duty = undefined;
    };
    const changed = (): void => void (turn = turn.then(adjust));
    this.listeners.push(changed);
    changed();
  }

  onModuleInit(): void {
    const check = (): void => void this.check();
    this.timer = setInterval(check, CHECK_INTERVAL_MS);
    this.database.onAvailable(check);
    this.broker.onConnected(check);
  }

  onApplicationShutdown(): void {
    clearInterval(this.timer);
  }

  /** Rejects unless the streams belong to the database with this id. */
  async require(database: string): Promise<void> {
    const { name } = this.broker.namespace;
    this.namespace ??= await readNamespace(this.database.pool);
    if ((this.namespace ?? name) !== name) {
      this.refuse(
        { namespace: name, database_namespace: this.namespace },
        "WRONG NAMESPACE: this database's work is in other streams. Correct HOOKJET_NAMESPACE or HOOKJET_DATABASE_URL",
      );
    }
    const owner = await claimStreams(this.broker, database);
    if (owner !== database) {
      this.refuse(
        { database, streams_belong_to: owner },
        'WRONG DATABASE: work waits until HOOKJET_DATABASE_URL is corrected or the backup is restored. To discard the work instead, run `hookjet migrate --adopt-streams`',
      );
    }
    this.database.refuse(undefined);
    this.setPaired(this.paired || this.database.isUp);
  }

  /** Likewise for whichever database is connected now. */
  async confirm(): Promise<void> {
    this.namespace = await readNamespace(this.database.pool);
    await this.require(await readDatabaseId(this.database.pool));
  }

  private refuse(fields: object, complaint: string): never {
    this.database.refuse(FOREIGN);
    this.setPaired(false);
    if (Date.now() - this.complainedAt >= COMPLAINT_INTERVAL_MS) {
      this.complainedAt = Date.now();
      this.log.error(fields, complaint);
    }
    throw new Outage(FOREIGN);
  }

  private setPaired(paired: boolean): void {
    if (paired === this.paired) return;
    this.paired = paired;
    for (const listener of this.listeners) listener();
  }

  private async check(): Promise<void> {
    try {
      if (this.broker.connected) await this.confirm();
    } catch (error) {
      // A mismatch has been logged, and each store reports its own outages.
      if (this.database.isUp) this.faults.report(error, "the streams' database is not known");
    }
  }
}
