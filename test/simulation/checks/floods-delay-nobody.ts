import { BYSTANDER, workspaceOf } from '../customers';
import type { World } from '../world';
import type { Story } from './history';

/** Of a flood's 600 deliveries. First in, first out, all would go ahead. */
const MOST_AHEAD = 150;

/** Invariant 4: an event that is accepted just after a flood on its partition is not sent after it. */
export function* floodsDelayNobody(world: World, stories: Story[]): Iterable<string> {
  if (!world.isCalm) return;
  const { handovers, outages, receivers } = world;
  // A handover or an outage may go on delaying the bystander, and not the flood, for this long.
  const aftermath = world.broker.clustered ? 3000 : 1000;
  const ofAll = outages.filter(({ workspace }) => workspace === undefined);
  const spans = [...ofAll, ...handovers.map((at) => ({ from: at, until: at }))];
  for (const { event, requests, at, name } of stories) {
    const arrivedAt = requests[0]?.at;
    if (event.head.workspace !== BYSTANDER) continue;
    if (spans.some(({ from, until }) => from <= arrivedAt && until > at - aftermath)) continue;
    const ahead = receivers.requests.filter(
      (each) => each.at >= at && each.at < arrivedAt && workspaceOf(each.endpoint) !== BYSTANDER,
    );
    if (ahead.length > MOST_AHEAD) yield `${name} went after ${ahead.length} other requests`;
  }
}
