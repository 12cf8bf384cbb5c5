// A Nest service that publishes in three ways. First, with the operator key, make its source:
//   PUT /v1/sources/orders {"subject": "hookjet.sources.orders"}
// With `hookjet up`, the NATS URL is `nats_producer_url` in .hookjet/running.json. In a clone:
//   HOOKJET_KEY=... HOOKJET_NATS_URL=nats://producer:PASSWORD@HOST:PORT \
//     node -r @swc-node/register examples/nest-service.ts WORKSPACE [SUBJECT]
import { randomUUID } from 'node:crypto';
import { Inject, Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ClientProxy, ClientsModule, Transport } from '@nestjs/microservices';
// With the SDK's own package, these are '@hookjet/sdk' and '@hookjet/sdk/nest'.
import { type EventOf, HookjetClient, type Receipt } from 'hookjet';
import { HookjetModule } from 'hookjet/nest';
import type { NatsConnection } from 'nats';
import { firstValueFrom, timeout } from 'rxjs';

/** `hookjet profiles types PROFILE` prints this from a profile's catalog. */
interface Catalog {
  'invoice.paid': { invoice: string };
}

const [workspace = 'demo', subject = 'hookjet.sources.orders'] = process.argv.slice(2);
const {
  HOOKJET_URL: url = 'http://127.0.0.1:8470',
  HOOKJET_KEY: key = '',
  HOOKJET_NATS_URL: natsUrl = 'nats://127.0.0.1:4222',
} = process.env;

const { host, username, password } = new URL(natsUrl);
const [user, pass] = [username, password].map(decodeURIComponent);
const nats = { servers: [host], user, pass };

/** With an id, an event can be sent again safely. */
const invoicePaid = (invoice: string): EventOf<Catalog> => ({
  workspace,
  type: 'invoice.paid',
  id: randomUUID(),
  data: { invoice },
});

@Injectable()
class Billing {
  constructor(
    private readonly hookjet: HookjetClient<Catalog>,
    @Inject('REQUESTS') private readonly requests: ClientProxy,
    @Inject('EVENTS') private readonly events: ClientProxy,
  ) {}

  /** By REST. The client tries again through an outage. */
  publish(invoice: string): Promise<Receipt> {
    return this.hookjet.publish(invoicePaid(invoice));
  }

  /** By a NATS request. It resolves to the receipt, and a refusal rejects. */
  send(invoice: string): Promise<Receipt> {
    const reply = this.requests.send<Receipt>('hookjet.publish', invoicePaid(invoice));
    return firstValueFrom(reply.pipe(timeout(10_000)));
  }

  /** Into a source's stream, where the event waits if Hookjet is down. */
  async emit(invoice: string): Promise<void> {
    await firstValueFrom(this.events.emit(subject, invoicePaid(invoice)));
    // `emit` completes before the message has left this process.
    await this.events.unwrap<NatsConnection>().flush();
  }
}

@Module({
  imports: [
    HookjetModule.forRoot({ url, key }),
    ClientsModule.register([
      {
        name: 'REQUESTS',
        transport: Transport.NATS,
        options: { ...nats, headers: { Authorization: `Bearer ${key}` } },
      },
      // A source needs no key, and its stream would store the header.
      { name: 'EVENTS', transport: Transport.NATS, options: nats },
    ]),
  ],
  providers: [Billing],
})
class AppModule {}

async function main(): Promise<void> {
  const app = await NestFactory.createApplicationContext(AppModule, { logger: ['error'] });
  const billing = app.get(Billing);
  try {
    console.log(await billing.publish('nest-1'));
    console.log(await billing.send('nest-2'));
    await billing.emit('nest-3');
  } finally {
    await app.close();
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
