import type { ReceivedRequest } from './receiver';

export const eventIds = (requests: ReceivedRequest[]): string[] =>
  requests.map(({ headers }) => headers['webhook-id']);

/** The most requests that arrived within any one second. */
export function busiestSecond(requests: ReceivedRequest[]): number {
  const times = requests.map(({ at }) => at).sort((a, b) => a - b);
  return Math.max(
    ...times.map((start, index) => times.slice(index).filter((at) => at < start + 1000).length),
  );
}
