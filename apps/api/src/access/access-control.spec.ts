import 'reflect-metadata';
import { Log } from '@hookjet/telemetry';
import { Controller, Get, type Type } from '@nestjs/common';
import { DiscoveryModule, NestFactory } from '@nestjs/core';
import { GrpcMethod, MessagePattern } from '@nestjs/microservices';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance } from 'fastify';
import { AddRouteConfig } from '../http';
import { Access, AccessControl, Authenticator, Operators } from '.';
import { Throttle } from './throttle';

const refuse = () => Promise.reject(Object.assign(new Error('No key'), { statusCode: 401 }));

async function start(controllers: Type[], addRoutes?: (fastify: FastifyInstance) => unknown) {
  const providers = [
    AccessControl,
    { provide: Authenticator, useValue: { caller: refuse } },
    { provide: Operators, useValue: { of: async () => undefined } },
    { provide: Throttle, useValue: { enter: async () => undefined, leave() {} } },
    { provide: Log, useValue: { debug() {} } },
  ];
  const root = { module: class {}, imports: [DiscoveryModule], controllers, providers };
  const app = await NestFactory.create<NestFastifyApplication>(root, new FastifyAdapter(), {
    logger: false,
  });
  const fastify = app.getHttpAdapter().getInstance();
  app.get(AccessControl).attach(fastify, refuse);
  app.get(AccessControl).letAnyoneRead('/docs');
  await addRoutes?.(fastify);
  await app.init();
  return async (url: string) => (await app.inject({ url })).statusCode;
}

describe('start-up stops', () => {
  it("at a controller's method with no rule, though its neighbour has one", async () => {
    @Controller('things')
    class Things {
      @Get() @Access('anyone') list() {}
      @Get('new') forgotten() {}
    }
    await expect(start([Things])).rejects.toThrow('GET /things/new must say who may call it');
  });

  it.each([
    ['get', '/raw'],
    ['get', '/docs-private'],
    ['post', '/docs/upload'],
  ] as const)("at a plugin's %s %s", async (method, url) => {
    const plugin = async (scope: FastifyInstance) => void scope[method](url, async () => '');
    await expect(start([], (fastify) => fastify.register(plugin))).rejects.toThrow(
      `${url} must say who may call it`,
    );
  });

  it('at a gRPC method with no rule', async () => {
    @Controller()
    class Calls {
      @GrpcMethod('Events', 'Purge') purge() {}
    }
    await expect(start([Calls])).rejects.toThrow('Calls.purge must have');
  });

  it('at a NATS handler with a rule that its server would not enforce', async () => {
    @Controller()
    class Messages {
      @MessagePattern('hookjet.purge') @Access('operator') purge() {}
    }
    await expect(start([Messages])).rejects.toThrow('Messages.purge must have');
  });
});

it("a method has its controller's rule, unless it has its own", async () => {
  @Access('operator')
  @Controller('things')
  class Things {
    @Get() list() {}
    @Get(':id') @AddRouteConfig({ bulk: true }) @Access('anyone') show() {}
  }
  const statusOf = await start([Things]);
  expect(await statusOf('/things')).toBe(401);
  expect(await statusOf('/things/1')).toBe(200);
});

it.each([
  ['anyone', 200],
  ['producer', 401],
  ['member', 401],
  ['admin', 401],
  ['operator', 401],
] as const)('a plain route for %s answers a stranger with %d', async (callers, status) => {
  const statusOf = await start([], (fastify) =>
    fastify.get('/raw', { config: { access: { callers } } }, async () => ''),
  );
  expect(await statusOf('/raw')).toBe(status);
});
