import type { EndpointFilter } from '../../management';
import { Choice, isObject, Problem, readInput, Text, Time, Whole } from '../../http';
import { translateInput } from '../translate-input';
import { STATUS_FILTERS, type WebhookStatus } from './webhook-view';

const optional = true;
const omissible = { optional, nullable: true };

class ListQuery {
  @Whole({ min: 1, max: 50, inQuery: true, optional }) page_size: number = 20;
  @Text({ max: 2048, optional }) cursor?: string;
  @Text({ optional }) filters?: string;
}

const QUERY_FIELDS = { page_size: 'page_size', cursor: 'cursor', filters: 'filters' };

/** An unknown filter is refused: ignored, it would give a list that looks filtered and is not. */
class Filters {
  @Choice(Object.keys(STATUS_FILTERS), omissible) status?: WebhookStatus | null;
  @Time(omissible) created_at_start?: Date | null;
  @Time(omissible) created_at_end?: Date | null;
  @Time(omissible) updated_at_start?: Date | null;
  @Time(omissible) updated_at_end?: Date | null;
}

function parseFilters(text: string | undefined): Promise<Filters> {
  let filters: unknown;
  try {
    filters = text?.trim() ? JSON.parse(text) : {};
  } catch {
    filters = undefined;
  }
  if (!isObject(filters)) throw Problem.field('filters', 'must be a JSON object');
  return readInput(Filters, filters);
}

/** Times are shown to the second, so an end that was copied from an answer must cover that second. */
function throughItsSecond(end: Date | null | undefined): Date | undefined {
  if (!end) return undefined;
  return end.getUTCMilliseconds() === 0 ? new Date(end.getTime() + 999) : end;
}

export async function endpointFilterOf(query: unknown): Promise<EndpointFilter> {
  const { page_size, cursor, filters } = await translateInput(ListQuery, query, QUERY_FIELDS);
  const chosen = await parseFilters(filters);
  return {
    limit: page_size,
    cursor,
    ...(chosen.status && STATUS_FILTERS[chosen.status]),
    created_since: chosen.created_at_start ?? undefined,
    created_until: throughItsSecond(chosen.created_at_end),
    updated_since: chosen.updated_at_start ?? undefined,
    updated_until: throughItsSecond(chosen.updated_at_end),
  };
}
