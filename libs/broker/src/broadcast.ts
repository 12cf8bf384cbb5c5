import type { WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { NatsConnection } from 'nats';
import { Broker } from './broker';
import type { QueueAddress } from './partition-streams';

/** Tells every process at once. A signal can be lost, so nothing may depend on it but speed. */
export class Broadcast<Signal> {
  private readonly subject: string;

  constructor(
    private readonly broker: Broker,
    topic: string,
  ) {
    this.subject = broker.namespace.signal(topic);
  }

  send(signal: Signal): void {
    if (this.broker.connected) this.broker.connection.publish(this.subject, JSON.stringify(signal));
  }

  listen(listener: (signal: Signal) => void): void {
    let subscribed: NatsConnection | undefined;
    const subscribe = (): void => {
      if (subscribed === this.broker.connection) return;
      subscribed = this.broker.connection;
      subscribed.subscribe(this.subject, {
        callback: (error, message) => {
          try {
            if (!error) listener(message.json<Signal>());
          } catch (failure) {
            this.broker.noteFailure(failure);
          }
        },
      });
    };
    this.broker.onConnected(subscribe);
    if (this.broker.connected) subscribe();
  }
}

/** Carries word of a change to every cache, ahead of any backlog. */
@Injectable()
export class ChangeSignals {
  private readonly broadcast: Broadcast<{ workspace: WorkspaceUid; revision: number }>;

  constructor(broker: Broker) {
    this.broadcast = new Broadcast(broker, 'changes');
  }

  announce(workspace: WorkspaceUid, revision: number): void {
    this.broadcast.send({ workspace, revision });
  }

  listen(listener: (workspace: WorkspaceUid, revision: number) => void): void {
    this.broadcast.listen(({ workspace, revision }) => listener(workspace, revision));
  }
}

/** The tasks that others can have work for. Each also looks by itself now and then. */
export type WakeUp = 'notices' | 'jobs' | 'sources';

/** Tells whichever process runs a task that there is new work for it in Postgres. */
@Injectable()
export class WakeUps {
  private readonly broadcast: Broadcast<WakeUp>;

  constructor(broker: Broker) {
    this.broadcast = new Broadcast(broker, 'wake');
  }

  send(task: WakeUp): void {
    this.broadcast.send(task);
  }

  on(task: WakeUp, listener: () => void): void {
    this.broadcast.listen((named) => named === task && listener());
  }
}

/** A queue's messages from `before` a sequence keep erased content on the disk beside them. */
export interface Renewal extends QueueAddress {
  readonly before: number;
  /** The first of them has waited too long to be left to go by itself. */
  readonly isOverdue: boolean;
}

/** Scrubbing repeats each until it has been done. */
@Injectable()
export class RenewalSignals extends Broadcast<Renewal> {
  constructor(broker: Broker) {
    super(broker, 'renew');
  }
}
