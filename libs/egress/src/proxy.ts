import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import http from 'node:http';
import https from 'node:https';
import { isIP, isIPv6, type LookupFunction, type Socket } from 'node:net';
import { urlToHttpOptions } from 'node:url';
import { causeOf } from './outcome';
import { singleFlight } from './single-flight';

/** A connection on its way. Destroying it with an error rejects `socket`. */
export interface Opening {
  readonly socket: Promise<Socket>;
  destroy(error: Error): void;
}

/** The system's lookups wait in line for a few threads, so a burst of tunnels shares one. */
function sharedLookup(): LookupFunction {
  const underWay = new Map<string, Promise<LookupAddress[]>>();
  return (name, options, callback) => {
    singleFlight(underWay, name, () => lookup(name, { ...options, all: true })).then(
      (all) => callback(null, options.all ? all : (all[0]?.address ?? ''), all[0]?.family),
      (error: Error) => callback(error, []),
    );
  };
}

/** The operator's HTTP proxy. It is told an address that the guard has checked, never a name. */
export class HttpProxy {
  private readonly request: typeof http.request;
  private readonly options: https.RequestOptions;
  private readonly headers: Readonly<Record<string, string>>;

  constructor(url: string) {
    const { protocol, hostname, port, auth } = urlToHttpOptions(new URL(url));
    const servername = hostname && !isIP(hostname) ? hostname : '';
    this.request = protocol === 'https:' ? https.request : http.request;
    this.options = {
      hostname,
      port,
      servername,
      method: 'CONNECT',
      agent: false,
      lookup: sharedLookup(),
    };
    this.headers = auth
      ? { 'proxy-authorization': `Basic ${Buffer.from(auth).toString('base64')}` }
      : {};
  }

  tunnel(address: string, port: number): Opening {
    const path = `${isIPv6(address) ? `[${address}]` : address}:${port}`;
    const headers = { ...this.headers, host: path, connection: 'keep-alive' };
    const request = this.request({ ...this.options, path, headers });
    const socket = new Promise<Socket>((resolve, reject) => {
      request.on('error', (error) => reject(new Error(`through the proxy, ${causeOf(error)}`)));
      request.on('connect', ({ statusCode = 0 }, tunnel, early) => {
        // A receiver that speaks first can be heard together with the proxy.
        if (early.length > 0) tunnel.unshift(early);
        if (statusCode >= 200 && statusCode < 300) return resolve(tunnel);
        tunnel.destroy();
        reject(new Error(`the proxy answered ${statusCode}`));
      });
    });
    request.end();
    return { socket, destroy: (error) => request.destroy(error) };
  }
}
