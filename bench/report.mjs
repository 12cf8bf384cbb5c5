import { cpus, totalmem } from 'node:os';
import { rounded } from './scenarios/figures.mjs';

export function machine() {
  return {
    cpu: cpus()[0]?.model,
    cores: cpus().length,
    memory_gb: Math.round(totalmem() / 2 ** 30),
    node: process.version,
  };
}

const shown = (value) => rounded(value).toLocaleString('en');

function rowOf(name, { measure, value, text, unit, min, max, at_least, at_most, met }) {
  const outcome = met === undefined ? '' : met ? 'met' : 'MISSED';
  if (text !== undefined) return [name, measure, text, '', '', outcome];
  const bounds = Object.entries({ 'at least': at_least, 'at most': at_most });
  const target = bounds
    .filter(([, bound]) => bound !== undefined)
    .map((each) => each.join(' '))
    .join(', ');
  const verdict = met === undefined ? ['', ''] : [target, outcome];
  const spread = min < max ? `${shown(min)} to ${shown(max)}` : '';
  return [name, measure, `${shown(value)} ${unit}`.trim(), spread, ...verdict];
}

/** JSON has no infinity, and null would read as a figure that was not measured. */
export const jsonOf = (report) =>
  JSON.stringify(report, (_, value) => (value === Infinity ? 'Infinity' : value), 2);

export function tableOf({ machine: { cpu, cores, node }, runs, scale, workloads }) {
  const rows = [['Workload', 'Measure', 'Median', 'Spread', 'Target', '']];
  for (const { name, figures = [], error } of workloads) {
    if (error) rows.push([name, 'FAILED', '', '', '', error]);
    rows.push(...figures.map((figure, index) => rowOf(index === 0 ? name : '', figure)));
  }
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const lines = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
  return [
    ...lines,
    '',
    `Runs: ${runs}. Scale: ${scale}. ${cores} cores of ${cpu}, Node ${node}.`,
  ].join('\n');
}
