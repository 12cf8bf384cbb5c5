import { systemClock } from '@hookjet/clock';
import { Capacity, type Cohort } from './capacity';

function fill(capacity: Capacity, bytes: number) {
  const cohorts: (Cohort | undefined)[] = [];
  while (capacity.hasRoom) cohorts.push(capacity.enter(bytes, true));
  return cohorts;
}

describe('Capacity', () => {
  it('has room for a new delivery for each one that is answered', () => {
    const capacity = new Capacity(systemClock);
    const cohorts = fill(capacity, 1);

    for (const cohort of cohorts.slice(0, 3)) capacity.retire(cohort);

    expect(fill(capacity, 1)).toHaveLength(3);
  });

  it("counts an answered delivery's bytes until it leaves", () => {
    const capacity = new Capacity(systemClock);
    const bytes = 64 * 1024 * 1024;
    for (const cohort of fill(capacity, bytes)) capacity.retire(cohort);
    expect(capacity.hasRoom).toBe(false);

    capacity.leave(bytes);

    expect(capacity.hasRoom).toBe(true);
  });

  it('makes room when deliveries turn out to wait for their endpoints', async () => {
    const capacity = new Capacity(systemClock);
    const first = fill(capacity, 1);

    await new Promise<void>((resolve) => capacity.whenRoom(resolve));

    expect(fill(capacity, 1)).toHaveLength(first.length);
  });
});
