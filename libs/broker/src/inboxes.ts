/**
 * Whether a stranger's reply subject may be published to. NATS does not check it against the
 * stranger's permissions, so it could name a stream, a lease or `$JS.API.STREAM.PURGE`. `_R_` is
 * the server's stand-in for an inbox in another account.
 */
export const isClientInbox = (subject: string): boolean => /^(_INBOX|_R_\.)/.test(subject);
