// A user's Nest program, which is compiled against the packed SDK.
import { HookjetClient } from '@hookjet/sdk';
import { type EventsService, grpcClientOptions } from '@hookjet/sdk/grpc';
import { HookjetModule } from '@hookjet/sdk/nest';
import { NestFactory } from '@nestjs/core';
import { ClientProxyFactory, ClientsModule } from '@nestjs/microservices';
import { firstValueFrom } from 'rxjs';
import type { Catalog } from './catalog';

const [address = '', workspace = ''] = process.argv.slice(2);
const { HOOKJET_URL: url = '', HOOKJET_KEY: key = '' } = process.env;
const options = grpcClientOptions({ url: address, key });

export const registered = [
  ClientsModule.register([{ name: 'HOOKJET', ...options }]),
  ClientsModule.registerAsync([{ name: 'HOOKJET', useFactory: () => options }]),
  HookjetModule.forRootAsync({ isGlobal: false, useFactory: () => ({ url, key }) }),
];

async function main(): Promise<void> {
  const module = HookjetModule.forRoot({ url, key });
  const app = await NestFactory.createApplicationContext(module, { logger: false });
  const event = { workspace, type: 'user:created', data: {} } as const;
  const first = await app.get(HookjetClient).publish({ ...event, id: 'by-rest' });

  const client = ClientProxyFactory.create(options);
  const events = client.getService<EventsService<Catalog>>('Events');
  // @ts-expect-error The data is not this type's. With no subscriber, nothing is sent.
  events.publish({ workspace, type: 'invoice.paid', data: {} });
  const second = await firstValueFrom(events.publish({ ...event, id: 'by-grpc' }));
  console.log(first.id, second.id);
  client.close();
}

void main();
