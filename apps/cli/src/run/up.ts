import 'reflect-metadata';
import { setTimeout as sleep } from 'node:timers/promises';
import { Settings } from '@hookjet/settings';
import { Log } from '@hookjet/telemetry';
import { startApplication } from './application';
import { DataDirectory } from './data-directory';
import { addressOf, claimPorts } from './listening';
import { checkNamespace, migrate } from './migrate';
import { PrivateServers } from './private-servers';
import { aborted, stopSignal } from './stop-signal';
import { AppThread } from './threads/app-thread';
import { shareOutApps } from './threads/layout';
import { unstickNats } from './unstick-nats';

/** `hookjet up`: every app in one process. `onReady` runs once they can all do their work. */
export async function up(
  given: Settings,
  onReady?: (settings: Settings) => Promise<void>,
): Promise<void> {
  const data = new DataDirectory(given.dataDir);
  data.lock();
  const keyed = new Settings({
    ...(await claimPorts(given, true)),
    operatorKey: given.operatorKey ?? data.key('operator_key'),
    secretsKey: given.secretsKey ?? Buffer.from(data.key('secrets_key'), 'base64'),
  });
  const log = new Log(keyed);
  const [ownRoles, ...otherRoles] = shareOutApps(keyed.threads);
  // They load their code while the servers start.
  const threads = otherRoles.map((roles) => new AppThread(roles, keyed));
  const servers = new PrivateServers(data, log);
  try {
    await servers.start(keyed);
    const settings = new Settings({
      ...keyed,
      ...servers.settingsOver(keyed),
    });
    const onAway = ({ message }: Error): void =>
      log.warn({ cause: message }, 'Waiting for a server');
    await checkNamespace(settings, onAway);
    for (const note of await migrate(settings, onAway)) log.warn(note);

    // Until here there is nothing to drain, and a signal ends us and the servers tied to us.
    const stop = stopSignal();
    const application = await startApplication(ownRoles, settings, {
      soleName: data.holderName(),
      threads,
    });
    if (servers.nats) void unstickNats(servers.nats, application, log);
    try {
      data.announce({
        pid: process.pid,
        url: `http://${addressOf(settings, settings.httpPort)}`,
        grpc_address: addressOf(settings, settings.grpcPort),
        ops_url: `http://${addressOf(settings, settings.opsPort)}`,
        namespace: settings.namespace,
        nats_url: servers.nats?.url,
        nats_producer_url: servers.natsProducerUrl,
        database_url: servers.postgres?.url,
      });
      if (onReady) {
        while (!stop.aborted && (await application.missing()).length > 0) await sleep(50);
        if (!stop.aborted) await Promise.race([onReady(settings), aborted(stop)]);
      }
      await aborted(stop);
    } finally {
      await application.stop();
    }
  } finally {
    data.withdraw();
    await servers.stop();
  }
}
