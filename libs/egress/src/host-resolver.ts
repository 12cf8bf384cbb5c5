import type { RecordWithTtl } from 'node:dns';
import { Resolver } from 'node:dns/promises';
import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type Failure, failure } from './outcome';
import { singleFlight } from './single-flight';
import { type Asker, Turnstile } from './turnstile';

const HOSTS_FILE = '/etc/hosts';
/** Short enough that a receiver's move is noticed by the first retry or the second. */
const LONGEST_TTL = 30_000;
/** For a name whose other family of addresses could not be had, which may be the one that works. */
const INCOMPLETE_TTL = 1000;
/** How long one family waits for the other, which some servers never answer for (RFC 8305). */
const GRACE = 50;
/** A name takes two datagrams each way, and a UDP socket drops all beyond some 250 unread ones. */
const NAMES_AT_ONCE = 96;
const SLOW_AFTER = 200;

export interface Addresses extends ReadonlyArray<string> {
  /** Present if one family had yet to answer: these addresses and that family's. */
  readonly all?: Promise<Resolution>;
}

export type Resolution = Addresses | Failure;

/** What DNS said about one family. `error` is absent if it said that there are none. */
interface Answer {
  readonly records: readonly RecordWithTtl[];
  readonly error?: string;
}

/** Asks DNS through c-ares: `dns.lookup` would let a few slow names fill the thread pool. */
export class HostResolver {
  private readonly dns = new Resolver({ timeout: 2000, tries: 3 });
  private readonly turnstile = new Turnstile(NAMES_AT_ONCE, SLOW_AFTER);
  private readonly hosts: ReadonlyMap<string, readonly string[]>;
  /** By asker and name, so that nobody waits for a name at the back of another's line. */
  private readonly waiting = new Map<string, Promise<Resolution>>();
  private readonly asking = new Map<string, Promise<Resolution>>();
  private readonly known = new LRUCache<string, Addresses>({
    max: 10_000,
    ttlAutopurge: true,
  });

  constructor(servers: readonly string[]) {
    if (servers.length > 0) this.dns.setServers(servers);
    const useHostsFile = servers.length === 0 && existsSync(HOSTS_FILE);
    this.hosts = parseHosts(useHostsFile ? readFileSync(HOSTS_FILE, 'utf8') : '');
  }

  async resolve(name: string, asker: Asker): Promise<Resolution> {
    return (
      this.hosts.get(name) ??
      this.known.get(name) ??
      this.asking.get(name) ??
      singleFlight(this.waiting, `${asker} ${name}`, () =>
        this.turnstile.pass(
          asker,
          async () => this.known.get(name) ?? singleFlight(this.asking, name, () => this.ask(name)),
        ),
      )
    );
  }

  close(): void {
    this.turnstile.close();
    this.dns.cancel();
  }

  private async ask(name: string): Promise<Resolution> {
    const families = [
      answerTo(this.dns.resolve4(name, { ttl: true })),
      answerTo(this.dns.resolve6(name, { ttl: true })),
    ] as const;
    const both = Promise.all(families);
    const first = await Promise.race(families);
    const early = await (first.records.length > 0 ? Promise.race([both, sleep(GRACE)]) : both);
    if (early) return this.keep(name, early);

    const all = both.then((answers) => this.keep(name, answers));
    return this.keep(name, [first], all);
  }

  private keep(name: string, answers: readonly Answer[], all?: Promise<Resolution>): Resolution {
    const records = byTurns(answers.map((answer) => answer.records));
    const error = answers.find((answer) => answer.error)?.error;
    if (records.length === 0) {
      const cause = error ?? 'ENODATA';
      return failure('dns_lookup_failed', `no address was found for ${name} (${cause})`);
    }
    const found = records.map(({ address }) => address);
    const addresses = all ? Object.assign(found, { all }) : found;
    const longest = error ? INCOMPLETE_TTL : LONGEST_TTL;
    const ttl = Math.min(longest, ...records.map((record) => record.ttl * 1000));
    if (ttl > 0) this.known.set(name, addresses, { ttl });
    else this.known.delete(name);
    return addresses;
  }
}

const answerTo = (query: Promise<RecordWithTtl[]>): Promise<Answer> =>
  query.then(
    (records) => ({ records }),
    ({ code }: NodeJS.ErrnoException) => ({
      records: [],
      error: code === 'ENODATA' ? undefined : code,
    }),
  );

/** So that many addresses of a family that has no route cannot use up an attempt's time. */
function byTurns<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const length = Math.max(...lists.map((list) => list.length));
  return Array.from({ length }, (_, at) => lists.flatMap((list) => list.slice(at, at + 1))).flat();
}

export function parseHosts(text: string): Map<string, string[]> {
  const hosts = new Map<string, string[]>();
  for (const line of text.toLowerCase().split('\n')) {
    const [address = '', ...names] = line.replace(/#.*/, '').trim().split(/\s+/);
    if (!isIP(address)) continue;
    for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  return hosts;
}
