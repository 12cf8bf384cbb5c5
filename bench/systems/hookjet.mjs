import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { waitUntil } from '../rig/children.mjs';
import { inLanes } from '../rig/publishers.mjs';
import { freePort, newKey, openLog, startNats, startPostgres, startProgram } from './servers.mjs';

export const mainOf = (checkout) => join(checkout, 'dist/apps/cli/src/main.js');

export const MAIN = mainOf(fileURLToPath(new URL('../..', import.meta.url)));
const WORKSPACES_PER_IMPORT = 50;
const THAW_MS = 30_000;

/** None of the caller's own HOOKJET_ settings come through, so no real server can be reached. */
async function environmentFor(system, lab) {
  const [http, grpc] = [await freePort(), await freePort()];
  Object.assign(system, {
    url: `http://127.0.0.1:${http}`,
    grpcAddress: `127.0.0.1:${grpc}`,
    operatorKey: newKey(),
  });
  return {
    ...lab.options.env,
    ...system.env,
    PATH: process.env.PATH,
    HOME: process.env.HOME,
    NODE_EXTRA_CA_CERTS: lab.certificateFile,
    HOOKJET_DATA_DIR: system.directory,
    HOOKJET_NATS_URL: undefined,
    HOOKJET_DATABASE_URL: undefined,
    HOOKJET_HTTP_PORT: String(http),
    HOOKJET_GRPC_PORT: String(grpc),
    HOOKJET_OPERATOR_KEY: system.operatorKey,
    HOOKJET_SECRETS_KEY: randomBytes(32).toString('base64'),
    HOOKJET_ALLOW_NETWORKS: '127.0.0.1/32',
  };
}

async function startApp(system, name, command, env, { options }) {
  const profiling = options.cpuProf
    ? ['--cpu-prof', `--cpu-prof-dir=${options.cpuProf}/${system.name}-${command}-${Date.now()}`]
    : [];
  const port = await freePort();
  system.opsUrl = `http://127.0.0.1:${port}`;
  const args = [...profiling, ...options.nodeArg, system.main ?? MAIN, command];
  const child = startProgram(system, name, process.execPath, args, {
    ...env,
    HOOKJET_OPS_PORT: String(port),
  });
  await waitUntil(`hookjet ${command}`, async () => {
    if (child.exitCode !== null || child.signalCode)
      throw new Error(readFileSync(join(system.directory, `${name}.log`), 'utf8'));
    return (await fetch(`http://127.0.0.1:${port}/readyz`).catch(() => undefined))?.ok;
  });
}

export async function callApi(system, path, body, method = body ? 'POST' : 'GET') {
  const response = await fetch(system.url + path, {
    method,
    headers: {
      authorization: `Bearer ${system.operatorKey}`,
      ...(body && { 'content-type': 'application/json' }),
    },
    body: body && JSON.stringify(body),
  });
  if (!response.ok)
    throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
  return response.status === 204 ? undefined : response.json();
}

/** Undefined if the app gives no answer in time. */
function readOps(system, path, timeout) {
  return fetch(system.opsUrl + path, { signal: AbortSignal.timeout(timeout) })
    .then((response) => response.text())
    .catch(() => undefined);
}

export async function deliveriesCreated(system) {
  const metrics = await readOps(system, '/metrics', 2000);
  return Number(/^hookjet_deliveries_created_total (\S+)/m.exec(metrics ?? '')?.[1]);
}

/** A frozen process cannot say what it has lost, so this is NaN unless it thaws or has said so. */
export async function leasesLost(system) {
  const answer = await readOps(system, '/healthz', THAW_MS);
  // Its log is written a moment after the fact.
  await sleep(500);
  const output = readFileSync(join(system.directory, 'hookjet.log'), 'utf8');
  return output.match(/lost a lease/g)?.length ?? (answer === undefined ? NaN : 0);
}

async function seed(system, customers, databaseUrl) {
  for (const [name, profile] of Object.entries(system.profiles ?? {})) {
    await callApi(system, `/v1/profiles/${name}`, profile, 'PUT');
  }
  await inLanes(2, Math.ceil(customers.length / WORKSPACES_PER_IMPORT), (part) => {
    const some = customers.slice(part * WORKSPACES_PER_IMPORT, (part + 1) * WORKSPACES_PER_IMPORT);
    return callApi(system, '/v1/import', {
      workspaces: some.map((each) => ({ ...each, name: each.id })),
    });
  });
  system.key = (await callApi(system, '/v1/producer-keys', { name: 'benchmark' })).token;
  await openLog(system, databaseUrl);
  system.uids = await system.log.uidsByWorkspace();
}

/** `hookjet up`, with the private servers that it starts itself. */
export async function startUp(system, customers, lab) {
  await startApp(system, 'hookjet', 'up', await environmentFor(system, lab), lab);
  const file = join(system.directory, 'running.json');
  await waitUntil(file, () => existsSync(file));
  const running = JSON.parse(readFileSync(file, 'utf8'));
  system.natsUrl = running.nats_url;
  await seed(system, customers, running.database_url);
}

/** The same, from the checkout that `--against` names. */
export function startOther(system, customers, lab) {
  system.checkout = lab.options.against;
  system.main = mainOf(system.checkout);
  return startUp(system, customers, lab);
}

/** Adds a producer's own Postgres, with the outbox and its relay. Resolves to that database's URL. */
export async function startRelay(system, lab) {
  const url = await startPostgres(system, 'outbox');
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  await client.query(String(execFileSync(process.execPath, [MAIN, 'relay', '--print-schema'])));
  await client.end();
  const env = {
    ...lab.options.env,
    HOOKJET_OUTBOX_URL: url,
    HOOKJET_URL: system.url,
    HOOKJET_KEY: system.key,
  };
  await startApp(system, 'relay', 'relay', env, lab);
  return url;
}

/** A process for each app. */
export async function startSplit(system, customers, lab) {
  const [natsUrl, databaseUrl] = await Promise.all([startNats(system), startPostgres(system)]);
  const env = {
    ...(await environmentFor(system, lab)),
    HOOKJET_NATS_URL: natsUrl,
    HOOKJET_DATABASE_URL: databaseUrl,
  };
  execFileSync(process.execPath, [MAIN, 'migrate'], { cwd: system.directory, env, stdio: 'pipe' });
  await Promise.all(
    ['api', 'fanout', 'delivery'].map((app) => startApp(system, app, app, env, lab)),
  );
  await seed(system, customers, databaseUrl);
}
