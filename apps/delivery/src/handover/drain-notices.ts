import type { State, StateTable } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { EndpointUid } from '@hookjet/records';

/** A former owner's word that it still has attempts open at these endpoints. */
interface DrainNotice {
  readonly endpoints: readonly EndpointUid[];
  /** It counts for nothing after this, as its writer may have crashed. */
  readonly until: number;
}

/** A partition's notices in STATE, one for each former owner that is draining. */
export class DrainNotices {
  private readonly table: StateTable<DrainNotice>;
  private endpoints = new Set<EndpointUid>();

  constructor(
    state: State,
    private readonly epoch: number,
    private readonly clock: Clock,
  ) {
    this.table = state.table('draining');
  }

  get isEmpty(): boolean {
    return this.endpoints.size === 0;
  }

  /** Whether the endpoint is still a former owner's. Its deliveries then wait in its queue. */
  has(endpoint: EndpointUid): boolean {
    return this.endpoints.has(endpoint);
  }

  async load(): Promise<void> {
    this.endpoints = await this.read();
  }

  /** Looks again, and lets go of the endpoints that are free once `takeOver` has dealt with them. */
  async refresh(takeOver: (freed: ReadonlySet<EndpointUid>) => Promise<void>): Promise<void> {
    const still = await this.read();
    const freed = new Set([...this.endpoints].filter((endpoint) => !still.has(endpoint)));
    if (freed.size > 0) await takeOver(freed);
    for (const endpoint of freed) this.endpoints.delete(endpoint);
  }

  /** This owner's own notice. One with no endpoints is withdrawn. */
  post(endpoints: readonly EndpointUid[], until: number): Promise<void> {
    const key = String(this.epoch);
    return endpoints.length > 0
      ? this.table.put(key, { endpoints, until })
      : this.table.delete(key);
  }

  private async read(): Promise<Set<EndpointUid>> {
    const draining = new Set<EndpointUid>();
    for (const [key, { endpoints, until }] of await this.table.load()) {
      if (until <= this.clock.now()) await this.table.delete(key);
      else for (const endpoint of endpoints) draining.add(endpoint);
    }
    return draining;
  }
}
