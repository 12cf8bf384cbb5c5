import records from '../../dist/libs/records/src/index.js';
import storage from '../../dist/libs/storage/src/index.js';
import { startChild } from '../rig/children.mjs';
import { freePort, newKey, openLog, startPostgres, startRedis } from './servers.mjs';

/** The young generation that Hookjet gives its threads. */
const NODE_ARGS = ['--max-semi-space-size=32'];

/** With `processes`, so many whole copies share the port and the queue. */
export async function startBaseline(system, customers, lab) {
  const redis = await startRedis(system);
  const databaseUrl = await startPostgres(system);
  await storage.migrateDatabase({ databaseUrl, databasePoolSize: 2 });

  const workspaces = customers.map(({ id, endpoints }) => ({
    id,
    uid: records.newUid(),
    endpoints: endpoints.map((endpoint) => ({ ...endpoint, uid: records.newUid() })),
  }));
  system.key = newKey();
  system.uids = new Map(workspaces.map(({ id, uid }) => [id, uid]));
  const apps = [];
  const copies = Number(system.processes ?? 1);
  const port = await freePort();
  for (let index = 0; index < copies; index++) {
    const env = { NODE_EXTRA_CA_CERTS: lab.certificateFile };
    const app = startChild(new URL('../baseline/app.mjs', import.meta.url), env, {
      execArgv: NODE_ARGS,
      clustered: copies > 1,
    });
    apps.push(app);
    system.stops.push(() => app.stop());
    system.pids[index === 0 ? 'baseline' : `baseline ${index + 1}`] = app.pid;
    system.url = await app.call('start', {
      port,
      copies,
      counts: index === 0,
      redis,
      databaseUrl,
      workspaces,
      key: system.key,
      concurrency: lab.options.baselineConcurrency,
      jobOptions: system.jobOptions,
    });
  }
  const callAll = (name) => (argument) => Promise.all(apps.map((app) => app.call(name, argument)));
  system.worker = {
    pause: callAll('pause'),
    resume: callAll('resume'),
    setRules: callAll('setRules'),
  };
  await openLog(system, databaseUrl);
}
