import type { Type } from '@nestjs/common';

export type Role = 'api' | 'worker' | 'fanout' | 'delivery';

/** Each is loaded only where it runs, through a file of ours: `import()` cannot take an alias. */
const MODULES: Record<Role, () => Promise<Type>> = {
  api: async () => (await import('./apps/api.js')).ApiModule,
  worker: async () => (await import('./apps/worker.js')).WorkerModule,
  fanout: async () => (await import('./apps/fanout.js')).FanoutModule,
  delivery: async () => (await import('./apps/delivery.js')).DeliveryModule,
};

export const loadApps = (roles: readonly Role[]): Promise<Type[]> =>
  Promise.all(roles.map((role) => MODULES[role]()));
