import records from '../../dist/libs/records/src/index.js';
import storage from '../../dist/libs/storage/src/index.js';
import { startChild } from '../rig/children.mjs';
import { newKey, openLog, startPostgres, startRedis } from './servers.mjs';

export async function startBaseline(system, customers, lab) {
  const redis = await startRedis(system);
  const databaseUrl = await startPostgres(system);
  await storage.migrateDatabase({ databaseUrl, databasePoolSize: 2 });

  const workspaces = customers.map(({ id, endpoints }) => ({
    id,
    uid: records.newUid(),
    endpoints: endpoints.map((endpoint) => ({ ...endpoint, uid: records.newUid() })),
  }));
  const app = startChild(new URL('../baseline/app.mjs', import.meta.url), {
    NODE_EXTRA_CA_CERTS: lab.certificateFile,
  });
  system.stops.push(() => app.stop());
  system.pids.baseline = app.pid;
  system.worker = { pause: () => app.call('pause'), resume: () => app.call('resume') };
  system.key = newKey();
  system.uids = new Map(workspaces.map(({ id, uid }) => [id, uid]));
  const { baselineConcurrency: concurrency } = lab.options;
  system.url = await app.call('start', {
    redis,
    databaseUrl,
    workspaces,
    key: system.key,
    concurrency,
    jobOptions: system.jobOptions,
  });
  await openLog(system, databaseUrl);
}
