import { setTimeout as sleep } from 'node:timers/promises';
import { Database } from '@hookjet/storage';
import { Faults } from '@hookjet/telemetry';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';

const LOOK_MS = 500;
/** A key in constant use costs each replica one write in this time. */
const REST_MS = 60_000;
/** A stop waits no longer than this for a Postgres that hangs. */
const LAST_WRITE_MS = 1000;

/** Replicas write in any order. One row at a time, so that it can deadlock with nothing. */
const SET = 'set last_used_at = greatest(last_used_at, $2) where id = $1';
const SAVE = `with producer as (update producer_keys ${SET}) update operator_keys ${SET}`;

/** Records when each producer or operator key was last used, without any request waiting for that. */
@Injectable()
export class KeyUses implements OnModuleInit, OnApplicationShutdown {
  private readonly unsaved = new Map<string, number>();
  private readonly restsUntil = new Map<string, number>();
  private timer?: NodeJS.Timeout;
  private saving?: Promise<void>;

  constructor(
    private readonly database: Database,
    private readonly faults: Faults,
  ) {}

  note(keyId: string): void {
    this.unsaved.set(keyId, Date.now());
  }

  onModuleInit(): void {
    this.timer = setInterval(() => {
      this.saving ??= this.saveRested().finally(() => (this.saving = undefined));
    }, LOOK_MS).unref();
  }

  async onApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    const saved = this.save([...this.unsaved.keys()]);
    await Promise.race([saved, sleep(LAST_WRITE_MS, undefined, { ref: false })]);
  }

  private saveRested(): Promise<void> {
    const now = Date.now();
    for (const [id, until] of this.restsUntil) if (until <= now) this.restsUntil.delete(id);
    return this.save([...this.unsaved.keys()].filter((id) => !this.restsUntil.has(id)));
  }

  private async save(ids: readonly string[]): Promise<void> {
    try {
      for (const id of ids) {
        const usedAt = this.unsaved.get(id);
        if (usedAt === undefined || !this.database.isUp) continue;
        this.restsUntil.set(id, Date.now() + REST_MS);
        await this.database.pool.query(SAVE, [id, new Date(usedAt)]);
        if (this.unsaved.get(id) === usedAt) this.unsaved.delete(id);
      }
    } catch (error) {
      this.faults.report(error, "a key's last use is not saved yet");
    }
  }
}
