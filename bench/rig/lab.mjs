import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startBaseline } from '../systems/baseline.mjs';
import { startFloor } from '../systems/floor.mjs';
import { startOther, startSplit, startUp } from '../systems/hookjet.mjs';
import { startChild } from './children.mjs';
import { watchCpu } from './processes.mjs';
import { endpointsOf, SECRET, workspaceId } from './traffic.mjs';

const STARTERS = {
  hookjet: startUp,
  split: startSplit,
  baseline: startBaseline,
  floor: startFloor,
  other: startOther,
};
export const SYSTEMS = Object.keys(STARTERS).filter((name) => name !== 'other');
export const DEAD_WORKSPACE = 'dead';

const QUIET_WINDOW_MS = 150;
const QUIET_SECONDS = 0.025;

/** The receiver and the running systems. Workloads in a row that need the same set-up share it. */
export class Lab {
  directory = mkdtempSync(join(tmpdir(), 'hookjet-bench-'));
  certificateFile = join(this.directory, 'certificate.pem');
  receiver = startChild(new URL('receiver.mjs', import.meta.url));
  #running = new Map();
  #closed;

  constructor(options) {
    this.options = options;
  }

  async open() {
    const keyFile = join(this.directory, 'key.pem');
    const request =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench -addext subjectAltName=IP:127.0.0.1';
    execFileSync(
      'openssl',
      [...request.split(' '), '-keyout', keyFile, '-out', this.certificateFile],
      { stdio: 'pipe' },
    );
    const [key, cert] = [keyFile, this.certificateFile].map((file) => readFileSync(file, 'utf8'));
    this.origins = await this.receiver.call('listen', { key, cert });
  }

  scaled(amount, least = 1) {
    return Math.max(least, Math.round(amount * this.options.scale));
  }

  wants(system) {
    const { against, systems } = this.options;
    return system === 'other' ? !!against && this.wants('hookjet') : systems.includes(system);
  }

  say(line) {
    process.stderr.write(`${line}\n`);
  }

  /** The systems for these set-ups, in order; a `label` tells like ones apart. Any other is stopped. */
  async use(setUps) {
    const complete = setUps.map(
      ({ system, workspaces = 100, scheme = 'http', label, processes }) => ({
        system,
        workspaces,
        scheme,
        label,
        processes,
      }),
    );
    const names = complete.map((setUp) => Object.values(setUp).filter(Boolean).join('-'));
    await this.stopAllBut(names);
    for (const [index, name] of names.entries()) {
      if (!this.#running.has(name)) await this.#start(name, complete[index]);
    }
    return names.map((name) => this.#running.get(name));
  }

  /** One system on new servers, with more `customers` and any settings that its starter reads. */
  async useFresh(setUp, { beside } = {}) {
    await this.stopAllBut(beside && [beside.name]);
    await this.#start(setUp.name, { scheme: 'http', ...setUp });
    return this.#running.get(setUp.name);
  }

  async stopAllBut(names = []) {
    for (const [name, system] of this.#running) {
      if (names.includes(name)) continue;
      this.#running.delete(name);
      for (const stop of system.stops.reverse()) await stop();
      rmSync(system.directory, { recursive: true, force: true });
    }
  }

  /** Waits a little for the last run's background work to end. */
  async settle(patienceSeconds = 3) {
    for (const deadline = Date.now() + patienceSeconds * 1000; Date.now() < deadline;) {
      const watches = [...this.#running.values()].map(({ pids }) => watchCpu(pids));
      await sleep(QUIET_WINDOW_MS);
      const spent = watches.flatMap((read) => Object.values({ ...read(), load: 0 }));
      if (spent.reduce((sum, each) => sum + each, 0) < QUIET_SECONDS) return;
    }
  }

  /** After a failure: shows the end of each program's output, and leaves nothing for the next workload. */
  async reset() {
    for (const { directory } of this.#running.values()) {
      for (const file of readdirSync(directory).filter((name) => name.endsWith('.log'))) {
        this.say(`  ${file} ends:\n${readFileSync(join(directory, file), 'utf8').slice(-2000)}`);
      }
    }
    await this.receiver.call('setMode', { faulty: false, revived: false });
    await this.stopAllBut();
  }

  close() {
    this.#closed ??= (async () => {
      await this.stopAllBut();
      await this.receiver.stop();
      rmSync(this.directory, { recursive: true, force: true });
    })();
    return this.#closed;
  }

  async #start(name, { system: kind, workspaces, scheme, customers: more = [], ...settings }) {
    if (this.#closed) throw new Error('The benchmark was interrupted');
    this.say(`  starting ${kind} with ${workspaces} workspaces`);
    const customers = Array.from({ length: workspaces }, (_, index) => {
      const id = workspaceId(index);
      return { id, endpoints: endpointsOf(id, this.origins[scheme]) };
    });
    customers.push({
      id: DEAD_WORKSPACE,
      endpoints: [
        { id: 'ep_0', url: `${this.origins.dead}/0/dead`, event_types: [], secret: SECRET },
      ],
    });
    customers.push(...more);
    // A starter fills this in as it goes, so that a start that fails half-way is still cleaned up.
    const system = {
      ...settings,
      name,
      workspaces,
      directory: mkdtempSync(join(this.directory, `${name}-`)),
      pids: {},
      stops: [],
    };
    this.#running.set(name, system);
    await STARTERS[kind](system, customers, this);
  }
}
