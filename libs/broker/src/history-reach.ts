import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import { StateStore } from './state-store';

const TABLE = 'history';

/** `expired` and `given_up` are the times of the newest messages that went for age and for room. */
type Key = 'expired' | 'given_up' | 'kept_for';

export interface Reach {
  /** The streams have all the history of this much time. */
  readonly seconds: number;
  /** How much further that would go, had none been removed for lack of room. */
  readonly missingSeconds: number;
}

/** How far back history reaches. The streams cannot say: a quiet time looks like a trimmed one. */
@Injectable()
export class HistoryReach {
  constructor(
    private readonly broker: Broker,
    private readonly state: StateStore,
  ) {}

  async read(): Promise<Reach> {
    const [expired, givenUp, keptFor] = await Promise.all([
      this.get('expired'),
      this.get('given_up'),
      this.get('kept_for'),
    ]);
    const now = Date.now();
    const since = Math.max(this.broker.streamsCreatedAt, expired);
    const secondsOf = (ms: number): number => Math.max(0, Math.ceil(ms / 1000));
    return {
      seconds: secondsOf(now - Math.max(since, givenUp)),
      missingSeconds: secondsOf(givenUp - Math.max(since, now - keptFor)),
    };
  }

  /** Of any stream, nothing that was stored after this has been trimmed. */
  async trimmedThrough(): Promise<number> {
    return Math.max(await this.get('expired'), await this.get('given_up'));
  }

  /** History from before this is due to go. */
  async expiresBefore(): Promise<number> {
    const keptFor = await this.get('kept_for');
    return keptFor > 0 ? Date.now() - keptFor : 0;
  }

  async noteRemoved(why: 'expired' | 'given_up', time: number): Promise<void> {
    if (time > (await this.get(why))) await this.state.write(TABLE, 0, why, { ms: time });
  }

  async noteKeptFor(ms: number): Promise<void> {
    if (ms !== (await this.get('kept_for'))) await this.state.write(TABLE, 0, 'kept_for', { ms });
  }

  private async get(key: Key): Promise<number> {
    return (await this.state.read<{ ms: number }>(TABLE, 0, key))?.ms ?? 0;
  }
}
