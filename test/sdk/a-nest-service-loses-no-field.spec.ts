import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ClientProxyFactory, ClientsModule } from '@nestjs/microservices';
import { firstValueFrom, of, toArray } from 'rxjs';
import { HookjetClient } from '@hookjet/client';
import { type EventsService, grpcClientOptions } from '../../libs/client/src/grpc';
import { HookjetModule } from '../../libs/client/src/nest';
import { closeLater, sharedHookjet, startReceiver } from '../support';
import { metadataOf } from '../support/producers';

const hookjet = sharedHookjet();
const rest = { url: hookjet.url, key: hookjet.operatorKey };
const grpc = { url: hookjet.grpcAddress, key: ` ${hookjet.operatorKey}\n` };

async function applicationOf(imports) {
  @Module({ imports })
  class AppModule {}
  const options = { logger: false, abortOnError: false } as const;
  const app = await NestFactory.createApplicationContext(AppModule, options);
  closeLater(() => app.close());
  return app;
}

describe('the module', () => {
  @Injectable()
  class Billing {
    constructor(readonly hookjet: HookjetClient) {}
  }
  @Module({ providers: [Billing] })
  class BillingModule {}
  @Module({ providers: [{ provide: 'SETTINGS', useValue: rest }], exports: ['SETTINGS'] })
  class SettingsModule {}

  test.each([
    ['forRoot', rest],
    [
      'forRootAsync',
      { imports: [SettingsModule], inject: ['SETTINGS'], useFactory: async (found) => found },
    ],
  ])('gives every module a client by %s', async (method, options) => {
    const workspace = await hookjet.api.createWorkspace();
    const app = await applicationOf([HookjetModule[method](options), BillingModule]);
    const receipt = await app.get(Billing).hookjet.publish(workspace.event({ id: 'one' }));
    expect(receipt).toEqual({ id: 'one', duplicate: false });
  });

  test('stops start-up when the key is missing', async () => {
    const module = HookjetModule.forRoot({ ...rest, key: undefined });
    await expect(applicationOf([module])).rejects.toThrow('key: is required');
  });
});

describe("Nest's gRPC client", () => {
  let events: EventsService;

  beforeAll(async () => {
    const app = await applicationOf([
      ClientsModule.register([{ name: 'HOOKJET', ...grpcClientOptions(grpc) }]),
    ]);
    events = app.get('HOOKJET').getService('Events');
  });

  const calls = {
    publish: (event) => firstValueFrom(events.publish(event)),
    publishBatch: async (event) =>
      (await firstValueFrom(events.publishBatch({ events: [event] }))).results[0],
    publishStream: (event) => firstValueFrom(events.publishStream(of(event))),
  };

  test.each(Object.keys(calls))('sends an event whole by %s', async (call) => {
    const [ofWorkspace, ofUser] = [await startReceiver(), await startReceiver()];
    const workspace = await hookjet.api.createWorkspace({
      profile: { envelope: { reference: '{reference}' } },
    });
    const member = await workspace.createMember();
    await workspace.createEndpoint({ url: ofWorkspace.url });
    await member.api.post(`${workspace.path}/endpoints`, { url: ofUser.url });

    const occurred_at = new Date('2026-01-15T09:30:00.123Z');
    const event = workspace.event({
      id: 'one',
      reference: 'in_17',
      occurred_at,
      data: Buffer.from('{"total":1.10}'),
      workspace_data: { all: true },
      recipients: [{ user_id: member.id, data: { mine: 'é' } }],
    });
    expect(await calls[call](event)).toMatchObject({ id: 'one', duplicate: false });

    const [[whole], [own]] = [await ofWorkspace.waitFor(1), await ofUser.waitFor(1)];
    expect(whole.json()).toMatchObject({ reference: 'in_17', timestamp: occurred_at.toJSON() });
    expect(whole.text).toContain('{"total":1.10,"all":true}');
    expect(own.json().data).toEqual({ total: 1.1, mine: 'é' });
  });

  test('sends the fields that collapse events and detect repeats', async () => {
    const workspace = await hookjet.api.createWorkspace({
      profile: { event_types: [{ name: 'thing.happened', collapse_window: '1m' }] },
    });
    const event = workspace.event({
      idempotency_key: 'once',
      collapse_key: 'doc-1',
      remove_recipients: ['u1'],
    });
    const { id } = await calls.publish(event);
    // The same by REST is a repeat only if each of these fields arrived.
    expect(await workspace.publish(event)).toEqual({ id, duplicate: true });

    const retraction = workspace.event({
      id: 'back',
      collapse_key: 'doc-1',
      retract: true,
      data: undefined,
    });
    await calls.publish(retraction);
    expect(await workspace.publish(retraction)).toEqual({ id: 'back', duplicate: true });
  });

  test('refuses a field that protobuf would drop, and reports what Hookjet refuses', async () => {
    const workspace = await hookjet.api.createWorkspace();
    for (const call of Object.values(calls)) {
      await expect(call(workspace.event({ collapseKey: 'a' }))).rejects.toThrow(
        'collapseKey: is not a known field',
      );
    }
    const stream = events.publishStream(of(workspace.event({ data: 'text' }), workspace.event()));
    expect(await firstValueFrom(stream.pipe(toArray()))).toMatchObject([
      { error: { detail: expect.stringContaining('data'), retry_after: 0 } },
      { error: null, duplicate: false },
    ]);
  });

  test("is also made by ClientProxyFactory, and a call's own key comes first", async () => {
    const workspace = await hookjet.api.createWorkspace();
    const client = ClientProxyFactory.create(grpcClientOptions({ ...grpc, key: 'wrong' }));
    closeLater(() => client.close());
    const { publish } = client.getService<EventsService>('Events');
    const event = workspace.event({ id: 'one' });
    await expect(firstValueFrom(publish(event))).rejects.toThrow('UNAUTHENTICATED');
    const own = metadataOf({ Authorization: `Bearer ${hookjet.operatorKey}` });
    expect(await firstValueFrom(publish(event, own))).toEqual({ id: 'one', duplicate: false });
    expect(() => grpcClientOptions({ ...grpc, url: hookjet.url })).toThrow('a host and port');
  });
});
