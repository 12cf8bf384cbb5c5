import { isIP } from 'node:net';
import { type Environment, SettingsError } from './definitions';
import * as is from './formats';

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
const TLS_VERSIONS = ['TLSv1.2', 'TLSv1.3'] as const;
type SslMode = (typeof SSL_MODES)[number];

const anything: is.Format<string> = { expects: 'text', read: (text) => text };
const seconds = is.integer(0, 86_400);
const flag = is.oneOf('0', '1');

/** The parameters of libpq that are honoured. A value that Hookjet cannot work with is left out. */
const PARAMETERS = {
  host: anything,
  hostaddr: anything,
  port: anything,
  dbname: anything,
  user: anything,
  password: anything,
  options: anything,
  application_name: anything,
  fallback_application_name: anything,
  client_encoding: is.matching(/^(utf-?8|unicode|auto)$/i, 'UTF8'),
  connect_timeout: seconds,
  keepalives: flag,
  keepalives_idle: seconds,
  target_session_attrs: is.oneOf('any', 'read-write', 'primary'),
  load_balance_hosts: is.oneOf('disable', 'random'),
  channel_binding: is.oneOf('disable', 'prefer', 'require'),
  gssencmode: is.oneOf('disable', 'prefer'),
  ssl: is.oneOf('true'),
  sslmode: is.oneOf(...SSL_MODES),
  sslnegotiation: is.oneOf('postgres', 'direct'),
  sslrootcert: anything,
  sslcert: anything,
  sslkey: anything,
  sslpassword: anything,
  sslcrl: anything,
  sslsni: flag,
  sslcompression: is.oneOf('0'),
  ssl_min_protocol_version: is.oneOf(...TLS_VERSIONS),
  ssl_max_protocol_version: is.oneOf(...TLS_VERSIONS),
};

type Name = keyof typeof PARAMETERS;
type Parameters = { readonly [Each in Name]?: ReturnType<(typeof PARAMETERS)[Each]['read']> };

/** What stands in for a parameter that the URL leaves out. */
const VARIABLES: Partial<Record<Name, string>> = {
  host: 'PGHOST',
  hostaddr: 'PGHOSTADDR',
  port: 'PGPORT',
  dbname: 'PGDATABASE',
  user: 'PGUSER',
  password: 'PGPASSWORD',
  options: 'PGOPTIONS',
  application_name: 'PGAPPNAME',
  connect_timeout: 'PGCONNECT_TIMEOUT',
  target_session_attrs: 'PGTARGETSESSIONATTRS',
  channel_binding: 'PGCHANNELBINDING',
  sslmode: 'PGSSLMODE',
  sslnegotiation: 'PGSSLNEGOTIATION',
  sslrootcert: 'PGSSLROOTCERT',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  sslcrl: 'PGSSLCRL',
};

export interface PostgresServer {
  /** A name, an address, or the directory of a socket. Empty for this machine's own server. */
  readonly host: string;
  /** Where `host` is, if it is not to be looked up. */
  readonly address?: string;
  readonly port: number;
}

export interface PostgresUrl extends Omit<Parameters, 'host' | 'hostaddr' | 'port' | 'ssl'> {
  readonly servers: readonly PostgresServer[];
  readonly sslmode: SslMode;
}

/** An `@` ends the login, unless it is in the value of a parameter. */
const SHAPE =
  /^postgres(?:ql)?:\/\/(?:((?:[^/?]|\?(?!\w+=))*)@)?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/i;
const HOST_AND_PORT = /^(?:\[([^\]]+)\]|([^:[\]]*))(?::([^:]*))?$/;

export function refuseDatabaseUrl(fault: string): never {
  throw new SettingsError([`HOOKJET_DATABASE_URL ${fault}`]);
}

/** As in libpq, `+` and `#` stand for themselves. */
const decode = (text: string): string =>
  text.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());

function splitAt(separator: string, text: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)];
}

function textsIn(url: string): Map<string, string> {
  const [, login = '', hosts = '', dbname = '', query = ''] =
    SHAPE.exec(url) ??
    refuseDatabaseUrl('must be a URL that starts with postgres:// or postgresql://');
  const [user, password = ''] = splitAt(':', login);
  const places = hosts
    .split(',')
    .map(
      (each) =>
        HOST_AND_PORT.exec(each.trim()) ??
        refuseDatabaseUrl('must list its servers as host:port, with an IPv6 address in brackets'),
    );
  const host = places.map(([, inBrackets, plain]) => inBrackets ?? plain).join();
  const port = places.map((place) => place[3]).join();
  const pairs = query
    .split('&')
    .filter(Boolean)
    .map((pair) => splitAt('=', pair));
  return new Map(
    [...Object.entries({ user, password, host, port, dbname }), ...pairs].map(([name, text]) => [
      decode(name),
      decode(text ?? refuseDatabaseUrl('has a parameter without "="')),
    ]),
  );
}

function readParameters(texts: Map<string, string>, environment: Environment): Parameters {
  for (const name of texts.keys()) {
    if (Object.hasOwn(PARAMETERS, name)) continue;
    const isSetting = /^(search_path|(statement|lock|idle_\w+)_timeout)$/.test(name);
    const mend = isSetting ? `write options=-c%20${name}%3DVALUE` : 'remove it';
    refuseDatabaseUrl(`has the parameter ${name}, which Hookjet does not take: ${mend}`);
  }
  const entries = Object.entries(PARAMETERS).flatMap(([name, format]) => {
    const variable = VARIABLES[name as Name];
    const text = texts.get(name) || (variable && environment[variable]);
    if (!text) return [];
    const source = texts.get(name) ? name : `${name} (from ${variable})`;
    return [
      [name, format.read(text) ?? refuseDatabaseUrl(`needs ${source} to be ${format.expects}`)],
    ];
  });
  return Object.fromEntries(entries) as Parameters;
}

function serversIn({ host, hostaddr, port = '' }: Parameters): PostgresServer[] {
  const [addresses, ports] = [hostaddr?.split(','), port.split(',')];
  const hosts = host?.split(',') ?? addresses ?? [''];
  if (ports.length > 1 && ports.length !== hosts.length) {
    refuseDatabaseUrl('needs one port, or one for each host');
  }
  if (
    addresses &&
    (addresses.length !== hosts.length || addresses.some((each) => each && !isIP(each)))
  ) {
    refuseDatabaseUrl('needs hostaddr to be one IP address for each host');
  }
  return hosts.map((name, at) => ({
    host: name,
    address: addresses?.[at] || undefined,
    port:
      is.integer(1, 65_535).read((ports[at] ?? ports[0]) || '5432') ??
      refuseDatabaseUrl('needs each port to be from 1 to 65535. In a password, write / as %2F'),
  }));
}

/** Only the URL's own `sslmode` can settle for less than a full check, once TLS is asked for. */
function sslModeOf(given: Parameters, texts: Map<string, string>): SslMode {
  const { sslmode = 'prefer' } = given;
  if (texts.get('sslmode')) return sslmode;
  const asksForTls =
    ['ssl', 'sslrootcert', 'sslcert', 'sslkey'].some((name) => texts.get(name)) ||
    given.sslrootcert === 'system' ||
    given.sslnegotiation === 'direct' ||
    SSL_MODES.indexOf(sslmode) > SSL_MODES.indexOf('prefer');
  return asksForTls ? 'verify-full' : sslmode;
}

/** Reads a URL as libpq does, which takes more than `URL` can: several hosts, or none. */
export function readPostgresUrl(url: string, environment: Environment = process.env): PostgresUrl {
  const texts = textsIn(url);
  const given = readParameters(texts, environment);
  const sslmode = sslModeOf(given, texts);
  const mayBePlain = SSL_MODES.indexOf(sslmode) < SSL_MODES.indexOf('require');
  if (given.sslrootcert === 'system' && sslmode !== 'verify-full') {
    refuseDatabaseUrl('needs sslmode=verify-full with sslrootcert=system');
  }
  if (mayBePlain && (given.ssl || given.sslnegotiation === 'direct')) {
    refuseDatabaseUrl(
      `needs sslmode=require or stricter with ${given.ssl ? 'ssl' : 'sslnegotiation'}`,
    );
  }
  if (sslmode === 'disable' && given.channel_binding === 'require') {
    refuseDatabaseUrl('cannot have channel_binding=require with sslmode=disable');
  }
  return { ...given, sslmode, servers: serversIn(given) };
}
