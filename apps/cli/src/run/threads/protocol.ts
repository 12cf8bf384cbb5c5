import type { MetricValues } from '@hookjet/telemetry';
import type { MessagePort } from 'node:worker_threads';
import type { Role } from '../roles';
import type { WriteHealth } from '../write-health';

/** What the main thread can ask of another. */
export interface Calls {
  /** `settings` are from `v8.serialize`, which unlike a message keeps a Buffer a Buffer. */
  start(settings: Uint8Array, soleName: string | undefined): Promise<void>;
  stop(): Promise<void>;
  ping(): Promise<void>;
  missing(): Promise<string[]>;
  metrics(): Promise<MetricValues>;
  writeHealth(): Promise<WriteHealth>;
}

export interface Call {
  readonly id: number;
  readonly name: keyof Calls;
  readonly args: unknown[];
}

/** An error loses its class on the way, so a `foreseen` one is marked. */
export type Reply =
  | { readonly id: number; readonly value: unknown }
  | { readonly id: number; readonly error: Error; readonly foreseen: boolean };

/** Lines of the log share the replies' port, so each is written before what follows from a reply. */
export type FromThread = Reply | string;

export interface ThreadData {
  readonly roles: readonly Role[];
  readonly name: string;
  readonly port: MessagePort;
}
