import { readFileSync } from 'node:fs';
import type { Settings } from '@hookjet/settings';
import { type ConnectionOptions, credsAuthenticator } from 'nats';
import { Namespace } from './namespace';

function credentialsIn(url: URL | undefined): ConnectionOptions {
  if (!url) return {};
  const user = decodeURIComponent(url.username);
  return url.password ? { user, pass: decodeURIComponent(url.password) } : { token: user };
}

export function natsConnectionOptions(settings: Settings): ConnectionOptions {
  const urls = (settings.natsUrl ?? '').split(',').map((text) => new URL(text.trim()));
  const { natsTlsCaFile: caFile, natsTlsCertFile: certFile, natsTlsKeyFile: keyFile } = settings;
  const needsTls = caFile ?? certFile ?? urls.some((url) => url.protocol === 'tls:');
  return {
    name: settings.namespace,
    inboxPrefix: new Namespace(settings.namespace).inboxPrefix,
    servers: urls.map((url) => url.host),
    ...credentialsIn(urls.find((url) => url.username)),
    ...(settings.natsCredsFile && {
      authenticator: credsAuthenticator(readFileSync(settings.natsCredsFile)),
    }),
    ...(needsTls && { tls: { caFile, certFile, keyFile } }),
    maxReconnectAttempts: -1,
    reconnectTimeWait: 500,
    ignoreAuthErrorAbort: true,
    timeout: 5000,
    // A server that hangs without closing its socket is noticed within about ten seconds.
    pingInterval: 3000,
    maxPingOut: 3,
    noAsyncTraces: true,
  };
}

/**
 * Whether a stranger's reply subject may be published to. NATS does not check it against the
 * stranger's permissions, so it could name a stream, a lease or `$JS.API.STREAM.PURGE`. `_R_` is
 * the server's stand-in for an inbox in another account.
 */
export const isClientInbox = (subject: string): boolean => /^(_INBOX|_R_\.)/.test(subject);
