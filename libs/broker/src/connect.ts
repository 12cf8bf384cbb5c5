import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { UNCOPIED_FROM_BYTES } from '@hookjet/records';
import type { ConnectionOptions, NatsConnection } from 'nats';
import { NatsConnectionImpl, setTransportFactory } from 'nats/lib/nats-base-client/internal_mod';
import { nodeResolveHost, NodeTransport } from 'nats/lib/src/node_transport';
import { WholeMessages } from './whole-messages';

/**
 * The client's own transport drops a stale connection only once all that was written has left, which on a
 * network that drops traffic is never. It also leaves open a connection that it gave up making.
 */
class PromptTransport extends NodeTransport {
  private isGivenUp = false;

  override async dial({ hostname, port }: { hostname: string; port: number }): Promise<Socket> {
    const onread = new WholeMessages((operations) => socket.push(operations));
    const socket: Socket = connect({ host: hostname, port, noDelay: true, onread });
    await once(socket, 'connect');
    if (!this.isGivenUp) return socket;
    socket.destroy();
    throw new Error('the connection was made too late');
  }

  override disconnect(): void {
    this.cut();
    super.disconnect();
  }

  override close(error?: Error): Promise<void> {
    this.isGivenUp = true;
    if (!this.connected) this.cut();
    return super.close(error);
  }

  /** One write, in which only the small parts are copied. Like `send`, it does nothing once closed. */
  sendParts(parts: readonly Uint8Array[]): void {
    let small: Uint8Array[] = [];
    this.openSocket?.cork();
    for (const part of parts) {
      if (part.length < UNCOPIED_FROM_BYTES) {
        small.push(part);
      } else {
        this.send(Buffer.concat(small));
        this.send(part);
        small = [];
      }
    }
    this.send(Buffer.concat(small));
    this.openSocket?.uncork();
  }

  /** The client's type does not say that it drops the socket as it closes. */
  private get openSocket(): Socket | undefined {
    return this.socket;
  }

  private cut(): void {
    this.openSocket?.destroy();
  }
}

/**
 * The client forgets for good a server that was down at its first connection, and after a break it
 * would first return to the one that it has just left.
 */
function lineUpServers({ protocol: { servers } }: NatsConnectionImpl, named: string[]): void {
  const current = servers.getCurrentServer();
  const known = new Set(servers.getServers().flatMap(({ src, gossiped }) => (gossiped ? [] : src)));
  for (const server of named) if (!known.has(server)) servers.addServer(server);
  // Each choice moves the first server to the end of the line.
  const place = servers.getServers().indexOf(current);
  for (let moved = 0; moved <= place; moved++) servers.selectServer();
}

/** The client would copy all that it has to send into one buffer. */
function sendWithoutCopying({ protocol }: NatsConnectionImpl): void {
  protocol['flushPending'] = (): void => {
    const { infoReceived, connected, outbound } = protocol;
    if (!infoReceived || !connected || outbound.size() === 0) return;
    (protocol.transport as PromptTransport).sendParts(outbound.buffers);
    outbound.reset();
  };
}

function choosePromptTransport(): void {
  setTransportFactory({ factory: () => new PromptTransport(), dnsResolveFn: nodeResolveHost });
}

/** The client has one choice of transport for the whole process, which its own `connect` replaces. */
function keepTransportOnReconnect({ protocol }: NatsConnectionImpl): void {
  const prepare = protocol['prepare'] as () => unknown;
  protocol['prepare'] = (): unknown => {
    choosePromptTransport();
    return prepare.call(protocol);
  };
}

export async function connectToNats(options: ConnectionOptions): Promise<NatsConnection> {
  choosePromptTransport();
  const connection = await NatsConnectionImpl.connect(options);
  keepTransportOnReconnect(connection as NatsConnectionImpl);
  lineUpServers(connection as NatsConnectionImpl, [options.servers ?? []].flat());
  sendWithoutCopying(connection as NatsConnectionImpl);
  return connection;
}
