import { poll } from '../../rig/children.mjs';
import { Poster } from '../../rig/poster.mjs';
import { paced } from '../../rig/publishers.mjs';
import { now, Traffic } from '../../rig/traffic.mjs';
import { expectAll } from '../throughput.mjs';

const EVENTS_PER_SECOND = 100;
/** How long the last event is waited for. Well past the target, so no verdict depends on it. */
const GRACE_MS = 5000;

/** Single events at a fixed rate, which no refusal or silence of the sender holds up. */
export class QuietWorkspaces {
  events = [];
  #stopAt = Infinity;

  async start(lab, system, mostSeconds) {
    const events = Math.ceil(mostSeconds * EVENTS_PER_SECOND);
    this.receiver = lab.receiver;
    this.traffic = new Traffic({ events, workspaces: system.workspaces });
    this.poster = new Poster(system);
    await expectAll(lab, this.traffic);
    this.publishing = this.#publish();
  }

  /** Each event that was due before `time`. Its `delay` is infinite if it was refused or did not come. */
  async finishAt(time) {
    this.#stopAt = time;
    await this.publishing;
    const { series } = this.traffic;
    const isRefused = ({ status }) => status !== undefined && status !== 202;
    let arrivals;
    await poll(async () => {
      arrivals = await this.receiver.call('peek', { series });
      return this.events.every((event, n) => isRefused(event) || (event.status && arrivals[n] > 0));
    }, GRACE_MS);
    return this.events.map((event, n) => ({
      ...event,
      isRefused: isRefused(event),
      delay: isRefused(event) || arrivals[n] === 0 ? Infinity : arrivals[n] - event.dueAt,
    }));
  }

  async close() {
    this.#stopAt = 0;
    await this.publishing;
    this.poster.close();
    await this.receiver.call('forget', { series: this.traffic.series });
  }

  async #publish() {
    for await (const { n, dueAt } of paced(this.traffic.events, EVENTS_PER_SECOND)) {
      if (dueAt >= this.#stopAt) return;
      const event = { dueAt, sentAt: now() };
      this.events.push(event);
      void this.poster
        .request('POST', '/v1/events', this.traffic.jsonOf(n))
        .then(({ status }) => (event.status = status));
    }
  }
}
