export interface Host {
  /** As a stored URL spells it, without a final dot. */
  readonly hostname: string;
  readonly port?: number;
}

const HOST_AND_PORT = /^(\[[^\]]*\]|[^\s:/\\?#@]+)(?::(\d{1,5}))?$/;

/** Undefined unless it is a host name or an address, with or without a port. */
export function parseHost(text: string): Host | undefined {
  const [, name, port] = HOST_AND_PORT.exec(text.trim()) ?? [];
  const hostname = name && URL.parse(`http://${name}:${port ?? ''}`)?.hostname.replace(/\.$/, '');
  return hostname ? { hostname, port: port === undefined ? undefined : Number(port) } : undefined;
}
