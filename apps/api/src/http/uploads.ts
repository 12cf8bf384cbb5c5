import type { Readable } from 'node:stream';
import { Settings } from '@hookjet/settings';
import { Injectable } from '@nestjs/common';

/** A connection's own buffers hold about this much anyway, so a body this small never waits. */
export const SMALL_BYTES = 64 * 1024;
const LEAST_CAPACITY = 64 * 1024 * 1024;
const LARGEST_BODIES_AT_ONCE = 4;

/** Time is counted in ticks, so that a stall of this process is not held against a sender. */
const TICK_MS = 200;
const TICKS_UNTIL_STALLED = 2;
const TICKS_OF_WAITING = 4;

export const TOO_MANY_UPLOADS = 'Too many large requests are arriving at once';

/** One request's body, or one message after another of a stream. */
export interface Upload {
  /** The body has come, and keeps its room while it is worked on. */
  complete(): void;
  /** Gives the room back. What arrives after this is another body. */
  release(): void;
}

interface Transfer {
  readonly source: Pick<Readable, 'pause' | 'resume'>;
  readonly refuse: () => void;
  received: number;
  /** The room that it has, and the room that it needs. */
  reserved: number;
  wanted: number;
  /** How much had come when it last showed that it was moving, and how long ago that was. */
  mark: number;
  idleTicks: number;
  isComplete: boolean;
}

/**
 * Caps the bytes of all large bodies in memory. One that finds no room is not read until there is.
 * While any waits, a sender that has stalled loses its room; if that frees none, the wait ends too.
 */
@Injectable()
export class Uploads {
  private readonly holders = new Set<Transfer>();
  private readonly waiting = new Set<Transfer>();
  private free: number;
  private fruitlessTicks = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor({ maxBatchBytes, maxEventBytes }: Settings) {
    const largest = Math.max(maxBatchBytes, maxEventBytes);
    this.free = Math.max(LEAST_CAPACITY, LARGEST_BODIES_AT_ONCE * largest);
  }

  /** `sizeAfter` says how large the body may become, given how much of it has come. */
  watch(source: Readable, sizeAfter: (received: number) => number, refuse: () => void): Upload {
    const fresh = { received: 0, reserved: 0, wanted: 0, mark: 0, idleTicks: 0, isComplete: false };
    const transfer: Transfer = { source, refuse, ...fresh };
    source.on('data', ({ length }: Buffer) => {
      transfer.received += length;
      if (transfer.received <= SMALL_BYTES || transfer.isComplete) return;
      transfer.wanted = sizeAfter(transfer.received);
      if (transfer.wanted <= transfer.reserved) return;
      source.pause();
      this.waiting.add(transfer);
      this.timer ??= setInterval(() => this.tick(), TICK_MS).unref();
      this.admit();
    });
    return {
      complete: (): void => {
        transfer.isComplete = true;
        this.waiting.delete(transfer);
        this.resize(transfer, Math.min(transfer.reserved, transfer.received));
        this.admit();
      },
      release: (): void => {
        if (transfer.isComplete && transfer.reserved > 0) this.fruitlessTicks = 0;
        this.remove(transfer);
        Object.assign(transfer, fresh);
        this.admit();
      },
    };
  }

  private resize(transfer: Transfer, bytes: number): void {
    this.free += transfer.reserved - bytes;
    transfer.reserved = bytes;
    if (bytes > 0) this.holders.add(transfer);
    else this.holders.delete(transfer);
  }

  private remove(transfer: Transfer): void {
    this.waiting.delete(transfer);
    this.resize(transfer, 0);
  }

  private turnAway(transfer: Transfer): void {
    this.remove(transfer);
    // What it still sends is dropped, and needs no room.
    transfer.isComplete = true;
    transfer.refuse();
  }

  /** In order of arrival, but one that fits does not wait behind one that does not. */
  private admit(): void {
    for (const transfer of this.waiting) {
      if (transfer.wanted - transfer.reserved > this.free) continue;
      this.waiting.delete(transfer);
      this.resize(transfer, transfer.wanted);
      transfer.idleTicks = 0;
      transfer.source.resume();
    }
  }

  private tick(): void {
    for (const holder of [...this.holders]) {
      if (holder.isComplete || this.waiting.has(holder)) continue;
      if (holder.received - holder.mark >= SMALL_BYTES) {
        holder.mark = holder.received;
        holder.idleTicks = 0;
      } else if (++holder.idleTicks >= TICKS_UNTIL_STALLED && this.waiting.size > 0) {
        this.turnAway(holder);
        this.admit();
      }
    }
    const roomIsComing = [...this.holders].some(({ isComplete }) => isComplete);
    this.fruitlessTicks = this.waiting.size === 0 || roomIsComing ? 0 : this.fruitlessTicks + 1;
    if (this.fruitlessTicks >= TICKS_OF_WAITING) {
      for (const transfer of this.waiting) this.turnAway(transfer);
      this.fruitlessTicks = 0;
    }
    if (this.holders.size + this.waiting.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
