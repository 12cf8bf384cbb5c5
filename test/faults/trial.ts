import { setTimeout as sleep } from 'node:timers/promises';
import { type App, type Json, until } from '../support';
import { chance } from './chance';
import { Customers } from './customers';
import { balanced, FAULTS } from './faults';
import { findLate, type Late, type Resend } from './order';
import { findInStores, type Loss } from './post-mortem';
import { Producer } from './producer';
import {
  explain,
  type Explained,
  lossesOf,
  readLog,
  type Round,
  type Tally,
  tally,
} from './reconcile';
import { type Fault, type Scene, type SceneOptions, setScene } from './scene';
import { openWays, type Way } from './ways';

export interface TrialOptions extends SceneOptions {
  faults: string[];
  /** How long the work may take to finish once its fault is mended. */
  patienceMs: number;
  onRound?(fault: string, apps: App[]): void;
}

export interface Result {
  seed: number;
  nats_version: string;
  rounds: Tally[];
  accepted_by_way: Record<string, number>;
  bad_signatures: number;
  wrong_bodies: number;
  ordered_events: number;
  out_of_order: Late[];
  first_losses: Loss[];
  /** Of those that no fault excuses. */
  first_duplicates: Explained[];
  /** The promises that were broken. */
  failures: string[];
}

/** Enough that nearly every partition has a workspace. */
const WORKSPACES_PER_PARTITION = 3;

export async function runTrial(options: TrialOptions): Promise<Result> {
  const { seed, partitions, timeout } = options;
  const faults = FAULTS.filter(
    ({ name, needs }) =>
      options.faults.includes(name) && (needs !== 'outbox' || options.ways.includes(needs)),
  );
  const scene = await setScene(options, faults);
  const { stack, apps } = scene;
  const customers = new Customers(seed, Math.max(10, Math.ceil(options.rate / 30)));
  await customers.create(apps[0].api, partitions * WORKSPACES_PER_PARTITION, timeout);
  const ways = await openWays(scene);
  const producer = new Producer(seed, ways, customers);

  const turnOf = ({ name, harmsBroker }: Fault): number =>
    chance(seed, name) + (harmsBroker ? 1 : 0);
  const rounds: Round[] = faults
    .sort((a, b) => turnOf(a) - turnOf(b))
    .map((fault) => ({ fault, offers: [], faultAt: 0, duplicates: [], resent: 0, complaints: [] }));
  for (const round of rounds) {
    options.onRound?.(round.fault.name, apps);
    const [duplicated, resent] = [customers.duplicates.length, resentBy(apps)];
    await balanced(scene);
    let mended = false;
    const share = options.events / rounds.length;
    await Promise.all([
      producer.run(round.offers, options.rate, () => mended && round.offers.length >= share),
      inflict(round, scene, customers, apps.slice(0, 2)).finally(() => (mended = true)),
    ]);
    await settle(round, customers, ways, apps[0], options.patienceMs);
    round.complaints.push(...(await unwell(apps)));
    round.duplicates = customers.duplicates.slice(duplicated);
    round.resent = resentBy(apps) - resent;
  }

  const connection = await stack.nats.connect();
  const nats_version = connection.info?.version ?? '';
  await connection.close();
  const log = await readLog(customers);
  await customers.close();
  const unexcused = rounds.flatMap(({ fault, duplicates }) => (fault.mayRepeat ? [] : duplicates));
  // Before the counting, which holds the event loop until idle connections have been closed.
  const explained = await Promise.all(
    unexcused.slice(0, 20).map((duplicate) => explain(duplicate, customers, log)),
  );
  const accepted = rounds.flatMap(({ offers }) => offers.filter((offer) => offer.accepted));
  const measured = {
    seed,
    nats_version,
    rounds: rounds.map((round) => tally(round, customers, log)),
    accepted_by_way: Object.fromEntries(
      [...ways.keys()].map((name) => [name, accepted.filter(({ way }) => way === name).length]),
    ),
    bad_signatures: customers.badSignatures,
    wrong_bodies: customers.wrongBodies,
    ordered_events: Object.values(customers.ordered).reduce(
      (sum, { endpoints }) => sum + endpoints[0].arrivals.size,
      0,
    ),
    out_of_order: findLate(rounds, customers.ordered, resendsBy(apps)),
    first_losses: findInStores(lossesOf(rounds, customers, log).slice(0, 10), stack.nats),
    first_duplicates: explained,
  };
  const complaints = rounds.flatMap(({ fault, complaints }) =>
    complaints.map((complaint) => `${complaint} in ${fault.name}`),
  );
  return { ...measured, failures: [...judge(measured), ...complaints] };
}

/** Once a fault is mended, every process must still run, and be ready. */
async function unwell(apps: App[]): Promise<string[]> {
  const complaintAbout = async (app: App): Promise<string[]> => {
    if (app.pid === undefined) {
      await app.start();
      return [`${app.role} ended by itself`];
    }
    return until(() => app.isReady()).then(
      () => [],
      () => [`${app.role} did not become ready again`],
    );
  };
  return (await Promise.all(apps.map(complaintAbout))).flat();
}

const resendsBy = (apps: App[]): Resend[] =>
  apps
    .flatMap((app) => app.logs())
    .filter(({ msg }) => /missing from NATS/.test(msg))
    .map(({ endpoint, deliveries, time }) => ({ endpoint, deliveries, at: Date.parse(time) }));

const resentBy = (apps: App[]): number =>
  resendsBy(apps).reduce((sum, { deliveries }) => sum + deliveries, 0);

async function inflict(
  round: Round,
  scene: Scene,
  customers: Customers,
  apis: App[],
): Promise<void> {
  await sleep(1000 + 2000 * chance(scene.seed, `moment of ${round.fault.name}`));
  round.faultAt = Date.now();
  const since = new Date(round.faultAt + 200).toISOString();
  const path = `${customers.ordered.rest.workspace.path}/deliveries?limit=1&state=succeeded&since=${since}`;
  const shown = (): Promise<boolean> =>
    Promise.any(
      apis.map(async ({ api }) => (await api.get(path, { timeout: 2000 })).body.data.length > 0),
    );
  await Promise.all([
    round.fault
      .inflict(scene, (complaint) => round.complaints.push(complaint))
      .then((bites) => (round.bites = bites ?? undefined)),
    until(shown, { timeout: 120_000 }).then(
      () => (round.loggedAt = Date.now()),
      () => undefined,
    ),
  ]);
  // Some events should meet the mended system too.
  await sleep(1000);
}

/** Waits until all is delivered and logged. A later round could set free what is stuck, so that is a complaint. */
async function settle(
  round: Round,
  customers: Customers,
  ways: Map<string, Way>,
  api: App,
  timeout: number,
): Promise<void> {
  let waiting = round.offers.filter(({ accepted }) => accepted);
  const unfinished = async (): Promise<string | undefined> => {
    waiting = waiting.filter(({ name, customer }) =>
      customer.endpoints.some((endpoint) => !customers.hasTaken(endpoint, name)),
    );
    if (waiting.length > 0) return `${waiting.length} events, such as ${waiting[0].name}`;
    for (const [name, way] of ways) if (!(await way.isDrained())) return `the ${name}`;
    const { broker, log } = (await api.api.get('/v1/status')).body;
    const busy = broker.partitions.find(
      (each: Json) => each.unread_events + each.open_packs + each.queued !== 0,
    );
    if (busy) return `the partition ${JSON.stringify(busy)}`;
    return log.lag_messages === 0 ? undefined : `the log, ${JSON.stringify(log)}`;
  };
  let left: string | undefined = 'the API';
  await until(async () => !(left = await unfinished()), { timeout, interval: 100 }).catch(() =>
    round.complaints.push(`after ${timeout / 1000} s it still waited for ${left}`),
  );
}

function judge(result: Omit<Result, 'failures'>): string[] {
  const counts: [number, string][] = [
    [result.bad_signatures, 'signatures did not verify'],
    [result.wrong_bodies, "bodies were not their event's"],
    [result.out_of_order.filter(({ from_log }) => !from_log).length, 'ordered events came late'],
  ];
  for (const [way, accepted] of Object.entries(result.accepted_by_way))
    counts.push([Number(accepted === 0), `way in took no event: ${way}`]);
  for (const { fault, bites, lost, invented, duplicated, resent, mislogged } of result.rounds) {
    const { mayRepeat, harmsBroker } = FAULTS.find(({ name }) => name === fault) as Fault;
    counts.push(
      [Number(bites === 0), `fault had no effect: ${fault}`],
      [lost, `lost in ${fault}`],
      [invented, `invented in ${fault}`],
      [mislogged, `logged wrongly in ${fault}`],
      [mayRepeat ? 0 : duplicated, `duplicated in ${fault}`],
      // With a sound broker, only a fault of our own can leave work for the log to make good.
      [harmsBroker ? 0 : resent, `resent from the log in ${fault}`],
    );
  }
  return counts.filter(([count]) => count > 0).map((failure) => failure.join(' '));
}
