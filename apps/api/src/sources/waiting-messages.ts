import type { MessageRef } from '@hookjet/broker';
import type { Refused } from '../ingest';

/** The line of those that are refused for good, but cannot be kept yet. No workspace has this id. */
export const UNKEPT = '';

interface Line {
  refs: MessageRef[];
  dueAt: number;
  why: Refused;
  /** How many go at its next turn. It doubles while all get in, and a refusal brings it back. */
  window: number;
}

/** A message that was tried, and why it has to wait. */
export interface Setback {
  readonly ref: MessageRef;
  readonly line: string;
  readonly why: Refused;
  readonly waitMs: number;
}

const WINDOW = { least: 4, most: 1000 };

/**
 * A source's messages that cannot be stored yet, in a line for each workspace, so that the others go
 * on. They stay unacked in their stream, and only their numbers are here.
 */
export class WaitingMessages {
  private readonly lines = new Map<string, Line>();

  /** Of the next turn; infinite if nothing waits. */
  get dueAt(): number {
    let earliest = Infinity;
    for (const { dueAt } of this.lines.values()) earliest = Math.min(earliest, dueAt);
    return earliest;
  }

  whyWaiting(workspace: string): Refused | undefined {
    return this.lines.get(workspace)?.why;
  }

  /** Behind the others of its line, whose turn stays when it was. */
  add({ ref, line, why, waitMs }: Setback, now: number): void {
    const { refs } = this.lines.get(line) ?? this.open(line, why, now + waitMs);
    const isInOrder = (refs.at(-1)?.sequence ?? 0) < ref.sequence;
    refs.push(ref);
    if (!isInOrder) refs.sort((one, other) => one.sequence - other.sequence);
  }

  /** The fronts of the lines whose turn it is, by line. They stay until `settle`. */
  due(now: number, most: number): Map<string, MessageRef[]> {
    const fronts = new Map<string, MessageRef[]>();
    let room = most;
    for (const [name, { refs, dueAt, window }] of this.lines) {
      if (dueAt > now || room === 0) continue;
      const front = refs.slice(0, Math.min(window, room));
      fronts.set(name, front);
      room -= front.length;
    }
    return fronts;
  }

  /** The first `tried` of a line have had their turn, and those with a setback must wait again. */
  settle(name: string, tried: number, setbacks: readonly Setback[], now: number): void {
    const line = this.lines.get(name) as Line;
    const staying = setbacks.filter((setback) => setback.line === name);
    line.refs.splice(0, tried, ...staying.map(({ ref }) => ref));
    const [first] = staying;
    if (first) [line.why, line.dueAt] = [first.why, now + first.waitMs];
    line.window = Math.min(WINDOW.most, Math.max(WINDOW.least, 2 * (tried - staying.length)));
    // To the end, so that each line gets its turn.
    this.lines.delete(name);
    if (line.refs.length > 0) this.lines.set(name, line);
    for (const setback of setbacks) if (setback.line !== name) this.add(setback, now);
  }

  private open(name: string, why: Refused, dueAt: number): Line {
    const line = { refs: [], dueAt, why, window: WINDOW.least };
    this.lines.set(name, line);
    return line;
  }
}
