export function percentile(values, share) {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.max(0, Math.ceil(sorted.length * share) - 1)];
}

export function median(values) {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const medianOf = (runs, field) => runs && median(runs.map((run) => run[field]));

/**
 * One line of the table. It is left out if a system that it needs was not run. `spread` has the
 * value in each run.
 */
export function figure(measure, value, unit, { atLeast, atMost, spread } = {}) {
  if (value === undefined || Number.isNaN(value)) return [];
  const hasTarget = atLeast !== undefined || atMost !== undefined;
  const met = hasTarget
    ? value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity)
    : undefined;
  const range = spread && { min: Math.min(...spread), max: Math.max(...spread) };
  return [{ measure, value, unit, ...range, at_least: atLeast, at_most: atMost, met }];
}

/** The median of a field over some runs, with its spread. */
export function medianFigure(measure, runs, field, unit, target) {
  const spread = runs?.map((run) => run[field]);
  return figure(measure, medianOf(runs, field), unit, { ...target, spread });
}

/** The ratio of two medians. Its spread is that of the rounds, in which the two took turns. */
export function ratioFigure(measure, runs, against, field, target) {
  if (!runs || !against) return [];
  const spread = runs.map((run, round) => run[field] / against[round][field]);
  const ratio = medianOf(runs, field) / medianOf(against, field);
  return figure(measure, ratio, '×', { ...target, spread });
}

/** A line that has words in place of a number. */
export const remark = (measure, text, met) => [{ measure, text, met }];

/** Runs each contender in turn, `runs` times, reversing the order each round. */
export async function interleave(lab, names, run) {
  const runs = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < lab.options.runs; round++) {
    for (const name of round % 2 ? names.toReversed() : names) runs[name].push(await run(name));
  }
  return runs;
}

export const rounded = (value) => (value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export function describe(name, { cpu_seconds: cpu = {}, ...rest }) {
  const list = (fields) =>
    Object.entries(fields)
      .map(([field, value]) => `${field} ${rounded(value)}`)
      .join(', ');
  return `  ${name.padEnd(16)} ${list(rest)}${Object.keys(cpu).length > 0 ? `; CPU seconds: ${list(cpu)}` : ''}`;
}
