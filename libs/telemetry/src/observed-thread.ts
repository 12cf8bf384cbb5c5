import type { Registry } from 'prom-client';

export type MetricValues = Awaited<ReturnType<Registry['getMetricsAsJSON']>>;

/** Another thread of this process, for which the ops port answers too. */
export interface ObservedThread {
  /** What `/readyz` lists while it does not answer. */
  readonly name: string;
  /** Resolves once its event loop has turned. */
  ping(): Promise<void>;
  missing(): Promise<string[]>;
  metrics(): Promise<MetricValues>;
}
