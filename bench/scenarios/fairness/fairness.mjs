import { describe, figure, interleave, medianOf, remark } from '../figures.mjs';
import { ROWS } from './rows.mjs';
import { runRow } from './run-row.mjs';

const TARGETS = {
  p99_ms: { atMost: 1000 },
  lead_in_p99_ms: { atMost: 1000 },
  app_crashes: { atMost: 0 },
};

/**
 * The lines of the table. A `fault` is that of the worst run, and shows only if it happened or is a
 * row's own target.
 */
const LINES = {
  p50_ms: { label: 'p50', unit: 'ms' },
  p99_ms: { label: 'p99', unit: 'ms' },
  max_ms: { label: 'max', unit: 'ms' },
  lead_in_p99_ms: { label: 'p99 during the lead-in', unit: 'ms' },
  refused: { label: 'quiet events refused', fault: true },
  missing: { label: 'quiet events that never came', fault: true },
  answers_503: { label: '503s, to anyone', fault: true },
  app_crashes: { label: 'crashes', fault: true },
  leases_lost: { label: 'leases lost', fault: true },
  peak_mb: { label: 'peak memory', unit: 'MB' },
  aggressor_per_second: { label: "aggressor's sends", unit: 'a second' },
  aggressor_events: { label: "aggressor's events accepted" },
  aggressor_refused: { label: "aggressor's events refused", fault: true },
  waiting_at_start: { label: 'waiting at the start' },
  fanned_out_at_start: { label: 'of those, fanned out' },
  waiting_at_end: { label: 'waiting at the end' },
  retries: { label: 'retries' },
  endpoints_retried: { label: 'endpoints retried' },
  calls_served: { label: 'calls served' },
  calls_limited: { label: 'calls answered 429' },
  calls_failed: { label: 'calls that failed', fault: true },
  both_waited_s: { label: 'both had a backlog for', unit: 's' },
  first_share: { label: "the first's share", unit: '%' },
  second_share: { label: "the second's share", unit: '%' },
};

function figuresOf(title, runs, ownTargets = {}) {
  const targets = { ...TARGETS, ...ownTargets };
  const figures = Object.entries(LINES).flatMap(([field, { label, unit = '', fault }]) => {
    const measure = `${title}: ${label}`;
    const measured = runs.filter((run) => field in run);
    if (measured.length === 0) return [];
    const values = measured.map((run) => run[field]);
    // What could not be measured must not pass for a target that was met.
    if (values.some(Number.isNaN)) return remark(measure, 'unknown', targets[field] && false);
    const value = fault ? Math.max(...values) : medianOf(measured, field);
    if (fault && value === 0 && !ownTargets[field]) return [];
    return figure(measure, value, unit, targets[field]);
  });
  const holds = figures.every(({ met }) => met !== false);
  return [...figures, ...remark(`${title}: the row holds`, holds ? 'yes' : 'no', holds)];
}

/** A row that cannot be run is reported, and the others still are. */
export async function fairness(lab) {
  const kinds = ['hookjet', 'other', 'baseline'].filter((kind) => lab.wants(kind));
  const report = { figures: [], runs: {} };
  for (const [name, row] of Object.entries(ROWS)) {
    if (lab.options.rows && !lab.options.rows.includes(name)) continue;
    const able = kinds.filter((kind) => kind !== 'baseline' || !row.baselineLacks);
    const titleOf = (kind) => `${name}, ${kind === 'other' ? 'other build' : kind}`;
    let targets;
    const runs = await interleave(lab, able, async (kind) => {
      try {
        const run = await runRow(lab, name, row, kind);
        targets = run.targets;
        lab.say(describe(titleOf(kind), run.result));
        return run.result;
      } catch (error) {
        lab.say(`  FAILED: ${error.stack}`);
        report.error ??= `${titleOf(kind)}: ${error.message.split('\n')[0]}`;
        await lab.reset();
        return { error: error.message };
      } finally {
        await lab.stopAllBut();
      }
    });

    for (const kind of kinds) {
      const [title, own] = [titleOf(kind), runs[kind]];
      if (own) report.runs[title] = own;
      if (!own)
        report.figures.push(...remark(`${title}: lacks ${row.baselineLacks}`, 'not applicable'));
      else if (own.some(({ error }) => error))
        report.figures.push(...remark(title, 'FAILED', false));
      else report.figures.push(...figuresOf(title, own, targets));
    }
  }
  return report;
}
