import type { NatsConnection } from 'nats';
import type { Broker } from './broker';

/** Tells every process at once. A signal can be lost, so nothing may depend on it but speed. */
export class Broadcast<Signal> {
  constructor(
    private readonly broker: Broker,
    private readonly subject: string,
  ) {}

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
