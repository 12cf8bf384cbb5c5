import { Injectable } from '@nestjs/common';
import { Broadcast } from './broadcast';
import { Broker } from './broker';
import { signalSubject } from './layout';

/** The worker's tasks that others can have work for. Each also looks by itself now and then. */
export type WakeUp = 'recoveries' | 'notices';

/** Tells whichever process runs a task that there is new work for it in Postgres. */
@Injectable()
export class WakeUps {
  private readonly broadcast: Broadcast<WakeUp>;

  constructor(broker: Broker) {
    this.broadcast = new Broadcast(broker, signalSubject('wake'));
  }

  send(task: WakeUp): void {
    this.broadcast.send(task);
  }

  on(task: WakeUp, listener: () => void): void {
    this.broadcast.listen((named) => named === task && listener());
  }
}
