// A partition's gauges come from the one replica that holds it, so counts are summed and ages take
// the maximum. Gauges about the broker or the log may come from every replica: take the maximum.

export function series(metric, ...matchers) {
  return `${metric}{${['namespace="$namespace"', 'job="$job"', ...matchers].join(',')}}`;
}

export const rate = (metric, ...matchers) =>
  `rate(${series(metric, ...matchers)}[$__rate_interval])`;

const aggregation = (operator) => (expr, labels) =>
  labels ? `${operator} by (${labels}) (${expr})` : `${operator}(${expr})`;

export const sum = aggregation('sum');
export const max = aggregation('max');
export const min = aggregation('min');

export const quantile = (fraction, histogram) =>
  `histogram_quantile(${fraction}, ${sum(rate(`${histogram}_bucket`), 'le')})`;

export const percentiles = (histogram) => ({
  p50: quantile(0.5, histogram),
  p90: quantile(0.9, histogram),
  p99: quantile(0.99, histogram),
});
