import type { RecordWithTtl } from 'node:dns';
import { Resolver } from 'node:dns/promises';
import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type Failure, failure } from './outcome';
import { Turnstile } from './turnstile';

const HOSTS_FILE = '/etc/hosts';
/** Short enough that a receiver's move is noticed by the first retry or the second. */
const LONGEST_TTL = 30_000;
/** How long IPv4 addresses wait for IPv6 ones, which some servers never answer for (RFC 8305). */
const IPV6_GRACE = 50;
/** A name takes two datagrams each way, and a UDP socket drops all beyond some 250 unread ones. */
const NAMES_AT_ONCE = 48;
const SLOW_AFTER = 200;

export type Resolution = readonly string[] | Failure;

/** Asks DNS through c-ares: `dns.lookup` would let a few slow names fill the thread pool. */
export class HostResolver {
  private readonly dns = new Resolver({ timeout: 2000, tries: 3 });
  private readonly turnstile = new Turnstile(NAMES_AT_ONCE, SLOW_AFTER);
  private readonly hosts: ReadonlyMap<string, readonly string[]>;
  private readonly asking = new Map<string, Promise<Resolution>>();
  private readonly known = new LRUCache<string, readonly string[]>({
    max: 10_000,
    ttlAutopurge: true,
  });

  constructor(servers: readonly string[]) {
    if (servers.length > 0) this.dns.setServers(servers);
    const useHostsFile = servers.length === 0 && existsSync(HOSTS_FILE);
    this.hosts = parseHosts(useHostsFile ? readFileSync(HOSTS_FILE, 'utf8') : '');
  }

  async resolve(name: string): Promise<Resolution> {
    const known = this.hosts.get(name) ?? this.known.get(name);
    if (known) return known;
    let answer = this.asking.get(name);
    if (!answer) {
      answer = this.turnstile.pass(() => this.ask(name)).finally(() => this.asking.delete(name));
      this.asking.set(name, answer);
    }
    return answer;
  }

  close(): void {
    this.turnstile.close();
    this.dns.cancel();
  }

  private async ask(name: string): Promise<Resolution> {
    let cause = 'ENODATA';
    const none = ({ code = cause }: NodeJS.ErrnoException): RecordWithTtl[] => {
      if (code !== 'ENODATA') cause = code;
      return [];
    };
    const ipv6 = this.dns.resolve6(name, { ttl: true }).catch(none);
    const ipv4 = await this.dns.resolve4(name, { ttl: true }).catch(none);
    const patience = ipv4.length > 0 ? [sleep<RecordWithTtl[]>(IPV6_GRACE, [])] : [];
    const records = [...ipv4, ...(await Promise.race([ipv6, ...patience]))];
    if (records.length === 0) {
      return failure('dns_lookup_failed', `no address was found for ${name} (${cause})`);
    }
    const addresses = records.map(({ address }) => address);
    const ttl = Math.min(LONGEST_TTL, ...records.map((record) => record.ttl * 1000));
    if (ttl > 0) this.known.set(name, addresses, { ttl });
    return addresses;
  }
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
