// Makes a log large and old by copying its rows back in time, since publishing cannot backdate.
import plan from '../../../dist/libs/delivery-log/src/retention/segment-plan.js';
import segments from '../../../dist/libs/delivery-log/src/tables/segments.js';

const DAY_MS = 86_400_000;
const SPAN_MS = plan.spanFor([30 * DAY_MS]);

const hashOf = (stamp) => `(hashtext(${stamp}::text || $3)::int8 & 2147483647)`;
/** An event and all that refers to it get the same time, somewhere in the $2 ms before $1. */
const moved = (stamp) =>
  `(lpad(to_hex($1::int8 - 1 - ${hashOf(stamp)} % $2), 12, '0') || left(md5(${stamp}::text), 20))::uuid`;

/** One delivery in 100 is dead. One event in 10 has a reference, and as many have a recipient. */
const CHANGES = {
  log_contents: { acceptance: moved('acceptance') },
  log_events: {
    acceptance: moved('acceptance'),
    id: `id || '-' || $3`,
    reference: `case when ${hashOf('acceptance')} % 10 = 0 then 'order-' || ${hashOf('id')} % 7 end`,
  },
  log_recipients: { acceptance: moved('acceptance') },
  log_deliveries: {
    stamp: moved('stamp'),
    event_id: `event_id || '-' || $3`,
    state: `case when ${hashOf('(stamp, endpoint_uid)')} % 100 = 0 then 'dead' else state end`,
  },
};

const RECIPIENTS = `insert into log_recipients
  select workspace_uid, acceptance, 'user-1' from log_events where hashtext(id) % 10 = 0`;

async function copyStatement(client, table, changes) {
  const { fields } = await client.query(`select * from ${table} limit 0`);
  const columns = fields.map(({ name }) => `${changes[name] ?? name} as ${name}`);
  const order = changes.stamp ? 'stamp' : 'acceptance';
  return `insert into ${table} select ${columns.join(', ')} from seed_${table} order by ${order}`;
}

/** Adds `copies` of what the log has, one for each `periodMs` before now, oldest first. */
export async function addOlderCopies({ client }, copies, periodMs, ofEvents = {}) {
  await client.query(RECIPIENTS);
  const statements = [];
  const all = { ...CHANGES, log_events: { ...CHANGES.log_events, ...ofEvents } };
  for (const [table, changes] of Object.entries(all)) {
    await client.query(`create temporary table seed_${table} as table ${table}`);
    statements.push(await copyStatement(client, table, changes));
  }
  const start = Date.now();
  for (let copy = copies; copy > 0; copy--) {
    const end = start - (copy - 1) * periodMs;
    await client.query('begin; set local synchronous_commit = off; set local enable_seqscan = on');
    const days = Array.from({ length: periodMs / DAY_MS + 1 }, (_, n) => end - n * DAY_MS);
    await segments.holdSegments(client, [...days, end - periodMs], async () => SPAN_MS);
    for (const text of statements) await client.query(text, [end, periodMs, String(copy)]);
    await client.query('commit');
  }
  await client.query('vacuum analyze');
}
