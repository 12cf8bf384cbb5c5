// The servers behind the aggressor's endpoints. They only count what they are sent.
import net from 'node:net';
import { FAILED, OK, onMessages, originOf } from '../../rig/http-messages.mjs';
import { now } from '../../rig/traffic.mjs';

const TARGET = /^POST \/(\w+)\/(\d+)/;
const EVENT_ID = /\r\nwebhook-id: *([^\r]*)/i;

export class AggressorEndpoints {
  /** Requests so far, by workspace. */
  sends = {};
  retries = 0;
  #attempted = new Set();
  #lastRetries = new Map();

  /** An origin for each behaviour. An endpoint's path is `/<workspace>/<number>`. */
  async listen() {
    const serve = (attend) =>
      originOf(
        'http',
        net.createServer({ noDelay: true }, (socket) =>
          attend(socket.on('error', () => socket.destroy())),
        ),
      );
    return {
      healthy: await serve((socket) =>
        onMessages(socket, (head) => {
          socket.write(OK);
          this.#count(head);
        }),
      ),
      failing: await serve((socket) =>
        onMessages(socket, (head) => {
          socket.write(FAILED);
          this.#countFailure(head);
        }),
      ),
      // With no answer a connection carries one request, so all after its head is thrown away.
      hanging: await serve((socket) =>
        socket.once('data', (bytes) => this.#countFailure(bytes.toString('latin1', 0, 2048))),
      ),
    };
  }

  retriedSince(time) {
    return [...this.#lastRetries.values()].filter((at) => at >= time).length;
  }

  #count(head) {
    const [endpoint, workspace] = TARGET.exec(head);
    this.sends[workspace] = (this.sends[workspace] ?? 0) + 1;
    return endpoint;
  }

  #countFailure(head) {
    const endpoint = this.#count(head);
    const delivery = `${endpoint} ${EVENT_ID.exec(head)[1]}`;
    if (!this.#attempted.has(delivery)) return void this.#attempted.add(delivery);
    this.retries++;
    this.#lastRetries.set(endpoint, now());
  }
}
