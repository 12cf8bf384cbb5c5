import net from 'node:net';
import { onMessages } from './http-messages.mjs';

const STATUS_AT = 'HTTP/1.1 '.length;

/** Keep-alive connections, as many as there are requests at once. */
export class Poster {
  #idle = [];
  #all = [];

  constructor({ url, key }) {
    this.url = new URL(url);
    this.headers = `host: ${this.url.host}\r\nauthorization: Bearer ${key}`;
  }

  /** Gives the answer, whose status is 0 if the connection broke. `json` is ASCII, so its length is its size. */
  request(method, path, json = '') {
    const connection = this.#idle.pop() ?? this.#connect();
    const content = json && `content-type: application/json\r\ncontent-length: ${json.length}\r\n`;
    connection.socket.write(
      `${method} ${path} HTTP/1.1\r\n${this.headers}\r\n${content}\r\n${json}`,
      'latin1',
    );
    return new Promise((resolve) => (connection.resolve = resolve));
  }

  /** Rejects if any event is refused. */
  async post(path, json) {
    const { status, body } = await this.request('POST', path, json);
    if (status !== 202 || body.includes('"error"'))
      throw new Error(`An event was refused: ${String(body).slice(0, 300)}`);
  }

  close() {
    for (const { socket } of this.#all) socket.destroy();
  }

  #connect() {
    const socket = net.connect({ host: this.url.hostname, port: this.url.port, noDelay: true });
    const connection = { socket };
    const broke = (reason) => {
      this.#idle = this.#idle.filter((each) => each !== connection);
      connection.resolve({ status: 0, body: reason });
    };
    socket.on('error', (error) => broke(error.message));
    socket.on('end', () => broke('the API closed a connection'));
    onMessages(socket, (head, body) => {
      if (!/\r\nconnection: close/i.test(head)) this.#idle.push(connection);
      connection.resolve({ status: Number(head.slice(STATUS_AT, STATUS_AT + 3)), body });
    });
    this.#all.push(connection);
    return connection;
  }
}
