import 'reflect-metadata';
import { systemClock, within } from '@hookjet/clock';
import { Settings, SettingsModule } from '@hookjet/settings';
import { Faults, Log, Metrics, OpsServer, Readiness } from '@hookjet/telemetry';
import { ApiClient } from '../client/api-client';
import { Failure } from '../failure';
import { addressOf, claimPorts } from '../run/listening';
import { aborted, stopSignal } from '../run/stop-signal';
import { Health, PEERS } from './health';
import { Lease } from './lease';
import { Outbox } from './outbox';
import { OutboxDatabase } from './outbox-database';
import { OutboxRoute } from './outbox-route';
import { Relay } from './relay';
import { registerRelayMetrics } from './relay-metrics';

/** The one after the apps', which a local `up` has or will want. */
const USUAL_OPS_PORT = 8473;
/** A batch that is cut short is sent again and known for a repeat, so a stop need not wait long. */
const STOP_MS = 5000;

/** With no port set, it takes the usual one, or any if another relay has that. */
async function openOps(
  settings: Settings,
  serverFor: (settings: Settings) => OpsServer,
): Promise<{ server: OpsServer; address: string }> {
  const open = async (opsPort: number): ReturnType<typeof openOps> => {
    const claimed = await claimPorts(new Settings({ ...settings, opsPort }), false);
    const server = serverFor(claimed);
    await server.listen();
    return { server, address: addressOf(claimed, claimed.opsPort) };
  };
  return settings.opsPort === 0
    ? open(USUAL_OPS_PORT).catch(() => open(0))
    : open(settings.opsPort);
}

/** `hookjet relay`, until it is told to stop. */
export async function runRelay(): Promise<void> {
  const stop = stopSignal();
  const settings = await SettingsModule.load({ HOOKJET_OPS_PORT: '0' });
  if (!settings.outboxUrl) {
    throw new Failure('HOOKJET_OUTBOX_URL must be set to the database that has hookjet_outbox');
  }
  const api = ApiClient.fromSettings();
  const [log, metrics, readiness] = [new Log(settings), new Metrics(), new Readiness()];

  const database = new OutboxDatabase(settings.outboxUrl);
  const outbox = new Outbox(database);
  const lease = new Lease(database, log);
  const route = new OutboxRoute(api.url, api.key);
  const checks = {
    outbox: () => outbox.check().then(() => lease.check()),
    api: () => route.send([]),
  };
  const health = new Health(checks, new Faults(log, metrics), log);
  for (const peer of PEERS) readiness.register(peer, () => health.works(peer));
  registerRelayMetrics(metrics.registry, outbox, lease, health);

  const ops = await openOps(settings, (claimed) => new OpsServer(claimed, metrics, readiness, log));
  readiness.enter('running');
  log.info({ ops: ops.address }, 'The relay has started');
  try {
    const running = new Relay(outbox, lease, route, health, log).run(stop);
    await Promise.race([running, aborted(stop)]);
    readiness.enter('stopping');
    await within(systemClock, Math.min(STOP_MS, settings.stopTimeout), running);
  } finally {
    await database.close();
    ops.server.close();
  }
  log.info('The relay has stopped');
}
