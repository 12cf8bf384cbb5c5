import { setTimeout as sleep } from 'node:timers/promises';
import { DelayedError } from 'bullmq';
import Redis from 'ioredis';

/** A shorter wait costs less in the worker than another trip through Redis. */
const SLEEP_UP_TO_MS = 100;

const RESERVE = `
  local slot = math.max(tonumber(redis.call('get', KEYS[1]) or 0), tonumber(ARGV[1]))
  redis.call('set', KEYS[1], string.format('%.3f', slot + tonumber(ARGV[2])))
  return math.ceil(slot)`;

/**
 * A rate limit for each endpoint. Open-source BullMQ limits only a whole queue, so a job reserves its
 * endpoint's next free slot, and is delayed once, until then. Only several processes need Redis for that.
 */
export class EndpointLimiter {
  #nextSlots = new Map();
  #redis;

  constructor(connection, isShared) {
    if (!isShared) return;
    this.#redis = new Redis(connection);
    this.#redis.defineCommand('reserve', { numberOfKeys: 1, lua: RESERVE });
  }

  /** Resolves when the job may be sent, or else moves it to the delayed set and throws. */
  async wait(job, token, perSecond) {
    const hasSlot = job.attemptsStarted > job.attemptsMade + 1;
    if (hasSlot) return;
    const slot = await this.#reserve(job.data.delivery.endpoint, 1000 / perSecond);
    const wait = slot - Date.now();
    if (wait <= 0) return;
    if (wait <= SLEEP_UP_TO_MS) return sleep(wait);
    await job.moveToDelayed(slot, token);
    throw new DelayedError();
  }

  #reserve(endpoint, intervalMs) {
    if (this.#redis) return this.#redis.reserve(`slot:${endpoint}`, Date.now(), intervalMs);
    const slot = Math.max(this.#nextSlots.get(endpoint) ?? 0, Date.now());
    this.#nextSlots.set(endpoint, slot + intervalMs);
    return Math.ceil(slot);
  }
}
