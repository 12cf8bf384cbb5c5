import { isIPv6 } from 'node:net';
import { Settings } from '@hookjet/settings';
import { Failure } from '../failure';
import { freePort, tryPort } from '../servers/ports';

const VARIABLES = {
  httpPort: 'HOOKJET_HTTP_PORT',
  grpcPort: 'HOOKJET_GRPC_PORT',
  opsPort: 'HOOKJET_OPS_PORT',
};
type PortField = keyof typeof VARIABLES;

/** Checks the ports before anything slow is started, and gives each 0 a free one. */
export async function claimPorts(settings: Settings, servesApi: boolean): Promise<Settings> {
  const fields: PortField[] = servesApi ? ['httpPort', 'grpcPort', 'opsPort'] : ['opsPort'];
  const ports: Partial<Record<PortField, number>> = {};
  for (const field of fields) {
    const port = await claim(settings.host, settings[field], VARIABLES[field]);
    const other = fields.find((name) => ports[name] === port);
    if (other) throw new Failure(`${VARIABLES[other]} and ${VARIABLES[field]} are both ${port}`);
    ports[field] = port;
  }
  return new Settings({ ...settings, ...ports });
}

async function claim(host: string, port: number, variable: string): Promise<number> {
  try {
    return port === 0 ? await freePort(host) : await tryPort(port, host);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE')
      throw new Failure(`Port ${port} is taken: free it, or set ${variable}`);
    if (code === 'EACCES') throw new Failure(`This user may not use port ${port}: set ${variable}`);
    throw new Failure(`HOOKJET_HOST cannot be listened on: ${message}`);
  }
}

/** Where a client on this machine reaches a port of ours. */
export function addressOf({ host }: Settings, port: number): string {
  if (host === '0.0.0.0' || host === '::') return `127.0.0.1:${port}`;
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
