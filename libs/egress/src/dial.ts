import { once } from 'node:events';
import net, { type Socket } from 'node:net';
import tls, { type SecureContext } from 'node:tls';
import type { LRUCache } from 'lru-cache';
import { INTO_ONE_BUFFER } from './connection';
import type { Guard } from './guard';
import type { Resolution } from './host-resolver';
import { causeOf, type Failure, failure, INTERRUPTED, networkFailure } from './outcome';
import type { HttpProxy, Opening } from './proxy';
import type { Target } from './target';
import type { Asker } from './turnstile';

/** What a TLS connection presents and trusts. Connections are shared only within one `id`. */
export interface TlsIdentity {
  readonly id: string;
  context(): SecureContext;
}

export interface Destination {
  readonly asker: Asker;
  readonly target: Target;
  readonly identity: TlsIdentity;
  /** Whether it has to be inside the allowed networks. */
  readonly confined: boolean;
  /** Names the connections and TLS sessions that it may reuse. */
  readonly key: string;
}

export interface Network {
  readonly guard: Guard;
  readonly proxy: HttpProxy | undefined;
  readonly tlsSessions: LRUCache<string, Buffer>;
}

/** Before the next address is tried. It leaves room for a lost SYN, which is resent after 1 s. */
const ADDRESS_PATIENCE = 2500;

const ignore = (): void => undefined;

/** Opens one socket: DNS, the guard, each address in turn, then TLS. */
export class Dial {
  /** What to report if time runs out now. */
  timeout: Failure = failure('dns_lookup_failed', 'DNS did not answer in time');
  private pending: Pick<Opening, 'destroy'> | undefined;
  private cancelled = false;

  constructor(
    private readonly network: Network,
    private readonly destination: Destination,
  ) {}

  /** The caller cancels at its deadline; `timeLeft` only shares that time among the addresses. */
  async open(timeLeft: number): Promise<Socket | Failure> {
    const { host, secure } = this.destination.target;
    const { guard } = this.network;
    const { asker, confined } = this.destination;
    const found = await (confined
      ? guard.allowedAddressesOf(host, asker)
      : guard.addressesOf(host, asker));
    if ('errorCode' in found) return found;

    const late = found.all?.then((all) =>
      'errorCode' in all ? all : all.filter((address) => !found.includes(address)),
    );
    const patience = Math.min(
      ADDRESS_PATIENCE,
      timeLeft / Math.min(found.length + (late ? 1 : 0), 3),
    );
    let result = await this.connectToAny(found, patience, late);
    if ('errorCode' in result && late && !this.cancelled) {
      this.timeout = result;
      const more = await late;
      if ('errorCode' in more) return more;
      if (more.length > 0) result = await this.connectToAny(more, patience);
    }
    return secure && !('errorCode' in result) ? this.handshake(result) : result;
  }

  cancel(): void {
    this.cancelled = true;
    this.pending?.destroy(new Error('the connection was abandoned'));
  }

  /** A silent address is left only for another, which may be one that DNS has yet to give. */
  private async connectToAny(
    addresses: readonly string[],
    patience: number,
    late?: Promise<Resolution>,
  ): Promise<Socket | Failure> {
    this.timeout = failure('connection_timeout', 'no connection was made in time');
    let result: Socket | Failure = INTERRUPTED;
    for (const [index, address] of addresses.entries()) {
      if (this.cancelled) return INTERRUPTED;
      const others = index < addresses.length - 1 ? addresses.slice(index + 1) : late;
      result = await this.connect(address, patience, others);
      if (!('errorCode' in result)) break;
    }
    return result;
  }

  private async connect(
    address: string,
    patience: number,
    others: Resolution | Promise<Resolution> | undefined,
  ): Promise<Socket | Failure> {
    const { port } = this.destination.target;
    const opening = this.network.proxy?.tunnel(address, port) ?? connectDirectly(address, port);
    let isOpening = true;
    const moveOn = (next: Resolution): void => {
      if (!isOpening || 'errorCode' in next || next.length === 0) return;
      opening.destroy(new Error('no connection was made in time'));
    };
    const timer = others && setTimeout(() => void Promise.resolve(others).then(moveOn), patience);
    this.pending = opening;
    try {
      return (await opening.socket).on('error', ignore).setNoDelay();
    } catch (error) {
      return networkFailure(error as Error);
    } finally {
      isOpening = false;
      clearTimeout(timer);
    }
  }

  private async handshake(plain: Socket): Promise<Socket | Failure> {
    const { target, identity, key } = this.destination;
    const { tlsSessions } = this.network;
    this.timeout = failure('connection_timeout', 'the TLS handshake did not finish in time');
    try {
      const socket = tls.connect({
        socket: plain,
        host: target.host,
        servername: net.isIP(target.host) ? undefined : target.host,
        secureContext: identity.context(),
        session: tlsSessions.get(key),
        ALPNProtocols: ['http/1.1'],
        ...INTO_ONE_BUFFER,
      });
      // An alert after the handshake leaves the socket open, and its end would then hide the cause.
      socket.on('error', () => socket.destroy());
      socket.on('session', (session) => tlsSessions.set(key, session));
      this.pending = socket;
      if (this.cancelled) this.cancel();
      await once(socket, 'secureConnect');
      return socket;
    } catch (error) {
      plain.destroy();
      tlsSessions.delete(key);
      return failure('failed_tls', causeOf(error as Error));
    }
  }
}

function connectDirectly(host: string, port: number): Opening {
  const socket = net.connect({ host, port, ...INTO_ONE_BUFFER });
  return {
    socket: once(socket, 'connect').then(() => socket),
    destroy: (error) => socket.destroy(error),
  };
}
