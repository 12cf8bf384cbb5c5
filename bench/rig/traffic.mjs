// What is published, and how the receiver tells one delivery from another.

export const ENDPOINTS_PER_WORKSPACE = 10;
export const SECRET = `whsec_${Buffer.alloc(32, 'benchmark').toString('base64')}`;

/** While the receiver is faulty, the endpoints in these places of each workspace misbehave. */
export const HANGING_SLOT = 8;
export const FAILING_SLOT = 9;

/** Data begins with this, then the series in 4 digits and the event's number in 8. */
export const MARK = '{"n":"';
const ENVELOPE_BYTES = 110;

/** Milliseconds on a clock that all processes share. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

export const workspaceId = (index) => `w${index}`;

/** The endpoint in each slot has a type of its own, and all have `bench.all`. */
export function endpointsOf(workspace, origin) {
  return Array.from({ length: ENDPOINTS_PER_WORKSPACE }, (_, slot) => ({
    id: `ep_${slot}`,
    url: `${origin}/${slot}/${workspace}`,
    event_types: [`bench.slot${slot}`, 'bench.all'],
    secret: SECRET,
  }));
}

/** Line items and then padding, so that parsing costs what it does for a real payload. */
function restOfData(bodyBytes) {
  const room = bodyBytes - ENVELOPE_BYTES - MARK.length - 12;
  const line = (n) => ({
    sku: `SKU-${1000 + n}`,
    name: 'Annual plan, one seat',
    quantity: n,
    price: 19.5,
    taxed: true,
  });
  const count = Math.floor(room / (JSON.stringify(line(1000)).length + 4));
  const lines = JSON.stringify(Array.from({ length: count }, (_, n) => line(n)));
  return `${`","lines":${lines},"note":"`.padEnd(room - 2, '.')}"}`;
}

let lastSeries = 0;

/** One run's events. They go round the workspaces, then round the slots, unless `target` is set. */
export class Traffic {
  series = ++lastSeries;

  constructor({
    events,
    workspaces,
    fanOut = false,
    target,
    bodyBytes = 1024,
    withIds = false,
    failsEvery,
  }) {
    Object.assign(this, { events, workspaces, fanOut, target, withIds, failsEvery });
    this.copies = fanOut ? ENDPOINTS_PER_WORKSPACE : 1;
    this.deliveries = events * this.copies;
    this.prefix = MARK + String(this.series).padStart(4, '0');
    this.rest = restOfData(bodyBytes);
  }

  workspaceOf(n) {
    return this.target?.workspace ?? workspaceId(n % this.workspaces);
  }

  slotOf(n) {
    return (
      this.target?.slot ?? (this.series + Math.floor(n / this.workspaces)) % ENDPOINTS_PER_WORKSPACE
    );
  }

  fieldsOf(n) {
    return {
      workspace: this.workspaceOf(n),
      type: this.fanOut ? 'bench.all' : `bench.slot${this.slotOf(n)}`,
      id: this.withIds ? `order-${this.series}-${n}` : undefined,
    };
  }

  dataOf(n) {
    return this.prefix + String(n).padStart(8, '0') + this.rest;
  }

  /** As a caller of the client has it. All but the mark is shared. */
  objectOf(n) {
    this.data ??= JSON.parse(this.dataOf(0));
    const mark = this.prefix.slice(MARK.length) + String(n).padStart(8, '0');
    return { ...this.fieldsOf(n), data: { ...this.data, n: mark } };
  }

  jsonOf(n) {
    const { workspace, type, id } = this.fieldsOf(n);
    return `{"workspace":"${workspace}","type":"${type}",${id ? `"id":"${id}",` : ''}"data":${this.dataOf(n)}}`;
  }
}
