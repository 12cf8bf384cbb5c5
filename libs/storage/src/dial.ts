import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { isIP, type Socket } from 'node:net';
import { checkServerIdentity, connect as connectTls } from 'node:tls';
import type { PostgresServer, PostgresUrl } from '@hookjet/settings';
import { tlsContextFor } from './tls-context';

/** The Postgres protocol's SSLRequest. The server answers with one byte, `S` or `N`. */
const SSL_REQUEST = Buffer.from([0, 0, 0, 8, 0x04, 0xd2, 0x16, 0x2f]);
const SOCKET_DIRECTORY = process.platform === 'linux' ? '/var/run/postgresql' : '/tmp';

/** One way to reach one server. */
export interface Route extends PostgresServer {
  readonly tls: 'never' | 'if-offered' | 'always';
}

const socketPathOf = ({ host, address, port }: PostgresServer): string | undefined =>
  host.startsWith('/') && !address ? `${host}/.s.PGSQL.${port}` : undefined;

export const nameOf = (server: PostgresServer): string =>
  socketPathOf(server) ??
  `${isIP(server.host) === 6 ? `[${server.host}]` : server.host}:${server.port}`;

function placesOf(server: PostgresServer): PostgresServer[] {
  if (server.host) return [server];
  if (server.address) return [{ ...server, host: server.address }];
  const local = { ...server, host: SOCKET_DIRECTORY };
  return [...(existsSync(nameOf(local)) ? [local] : []), { ...server, host: 'localhost' }];
}

/** For each server, its routes. A second is for a server whose rules turn the first away. */
export function routesOf({ servers, sslmode, load_balance_hosts }: PostgresUrl): Route[][] {
  const waysTo = (server: PostgresServer): Route['tls'][] => {
    if (sslmode === 'disable' || socketPathOf(server)) return ['never'];
    if (sslmode === 'allow') return ['never', 'always'];
    return sslmode === 'prefer' ? ['if-offered', 'never'] : ['always'];
  };
  const places = servers.flatMap(placesOf);
  if (load_balance_hosts === 'random') places.sort(() => Math.random() - 0.5);
  return places.map((server) => waysTo(server).map((tls) => ({ ...server, tls })));
}

async function encrypt(socket: Socket, { host }: Route, url: PostgresUrl): Promise<Socket> {
  const { secureContext, checksAuthority } = tlsContextFor(url);
  const secure = connectTls({
    socket,
    secureContext,
    servername: isIP(host) || url.sslsni === '0' ? undefined : host,
    ALPNProtocols: ['postgresql'],
    rejectUnauthorized: checksAuthority,
    checkServerIdentity: (_, certificate) =>
      url.sslmode === 'verify-full' ? checkServerIdentity(host, certificate) : undefined,
  });
  // It may fail again after this has been given up.
  await once(
    secure.on('error', () => undefined),
    'secureConnect',
  );
  return secure;
}

/** Connects `socket`, and resolves to what the login is to go through: it, or TLS over it. */
export async function dial(socket: Socket, route: Route, url: PostgresUrl): Promise<Socket> {
  const path = socketPathOf(route);
  socket.connect(path ? { path } : { host: route.address ?? route.host, port: route.port });
  await once(socket, 'connect');
  socket.setNoDelay().setKeepAlive(url.keepalives !== '0', (url.keepalives_idle ?? 0) * 1000);
  if (route.tls === 'never') return socket;
  if (url.sslnegotiation === 'direct') return encrypt(socket, route, url);

  socket.write(SSL_REQUEST);
  const answer = String(await once(socket, 'data'));
  if (answer === 'S') return encrypt(socket, route, url);
  if (answer !== 'N') throw new Error('the server does not answer as Postgres');
  if (route.tls === 'always') throw new Error(`the server offers no TLS (sslmode=${url.sslmode})`);
  return socket;
}
