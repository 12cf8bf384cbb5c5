import { isIP, type Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { connect as connectTls } from 'node:tls';

/** The Postgres protocol's SSLRequest. The server answers with one byte, `S` or `N`. */
const SSL_REQUEST = Buffer.from([0, 0, 0, 8, 0x04, 0xd2, 0x16, 0x2f]);

type Done = (error?: Error | null) => void;

/**
 * The socket for `sslmode=prefer`, the default of psql, which pg lacks: encrypted if the server can
 * be, with no check of its certificate. To pg it is a plain connection.
 */
export class TlsIfOffered extends Duplex {
  private carrier: Socket;

  constructor(private readonly socket: Socket) {
    super({ allowHalfOpen: false });
    this.carrier = socket.on('error', (error) => this.destroy(error));
    socket.on('close', () => this.destroy());
  }

  connect(portOrPath: number | string, host = ''): void {
    if (typeof portOrPath === 'string') {
      this.socket.connect(portOrPath, () => this.carryOver(this.socket));
      return;
    }
    this.socket.connect(portOrPath, host, () => this.socket.write(SSL_REQUEST));
    this.socket.once('data', (answer) => this.follow(String(answer), host));
  }

  setNoDelay(on: boolean): void {
    this.socket.setNoDelay(on);
  }

  setKeepAlive(on: boolean, delay?: number): void {
    this.socket.setKeepAlive(on, delay);
  }

  ref(): void {
    this.socket.ref();
  }

  unref(): void {
    this.socket.unref();
  }

  /** pg parses whatever arrives at once, so there is no back pressure to pass on. */
  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: Done): void {
    this.carrier.cork();
    chunks.forEach(({ chunk }, at) =>
      this.carrier.write(chunk, at === chunks.length - 1 ? done : undefined),
    );
    this.carrier.uncork();
  }

  override _final(done: Done): void {
    this.carrier.end(done);
  }

  override _destroy(error: Error | null, done: Done): void {
    this.carrier.destroy();
    done(error);
  }

  private follow(answer: string, host: string): void {
    if (answer === 'N') return this.carryOver(this.socket);
    if (answer !== 'S')
      return void this.destroy(new Error('The server does not answer as Postgres'));
    const servername = isIP(host) ? undefined : host;
    this.carrier = connectTls({ socket: this.socket, servername, rejectUnauthorized: false })
      .on('error', (error: Error) => this.destroy(error))
      .once('secureConnect', () => this.carryOver(this.carrier));
  }

  private carryOver(carrier: Socket): void {
    carrier.on('data', (data) => this.push(data));
    this.emit('connect');
  }
}
