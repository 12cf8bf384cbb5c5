// The program of each thread but the main one. It still answers after its apps have stopped.
import 'reflect-metadata';
import { deserialize } from 'node:v8';
import { workerData } from 'node:worker_threads';
import type { INestApplicationContext } from '@nestjs/common';
import { Broker } from '@hookjet/broker';
import { Settings } from '@hookjet/settings';
import { divertLog, Metrics, Readiness } from '@hookjet/telemetry';
import { isForeseen } from '../../failure';
import { startNestApplication } from '../nest-application';
import { loadApps } from '../roles';
import { watchWrites, type WriteHealth } from '../write-health';
import type { Call, Calls, FromThread, ThreadData } from './protocol';

const { roles, name, port } = workerData as ThreadData;
const send = (message: FromThread): void => port.postMessage(message);

let running: { app: INestApplicationContext; writeHealth: () => WriteHealth } | undefined;

function started(): NonNullable<typeof running> {
  if (!running) throw new Error(`${name} has not started`);
  return running;
}

const calls: Calls = {
  async start(values, soleName) {
    const settings = new Settings(deserialize(values) as Settings);
    const app = await startNestApplication(roles, settings, { soleName });
    app.get(Readiness).enter('running');
    running = { app, writeHealth: watchWrites(app.get(Broker)) };
  },
  stop: async () => started().app.close(),
  ping: () => Promise.resolve(),
  missing: async () => started().app.get(Readiness).missing(),
  metrics: async () => running?.app.get(Metrics).registry.getMetricsAsJSON() ?? [],
  writeHealth: () => Promise.resolve(started().writeHealth()),
};

divertLog(name, send);
port.on('message', ({ id, name: called, args }: Call) => {
  (calls[called] as (...given: unknown[]) => Promise<unknown>)(...args).then(
    (value) => send({ id, value }),
    (error: Error) => send({ id, error, foreseen: isForeseen(error) }),
  );
});
// Only to be early: `start` reports a failure to load.
loadApps(roles).catch(() => undefined);
