import type { RefusalFilter, RefusalRow, WholeRefusal } from '@hookjet/storage';
import { IntersectionType } from '@nestjs/swagger';
import { Choice, Flag, PageQuery, Problem, Text, TextList, TextMap, Time, Whole } from '../http';
import { TRANSPORTS } from '../ingest';

const [optional, nullable] = [true, true];
const NAME = { optional, min: 1, max: 255 };
const ID = /^ref_(\d{1,15})$/;

class RefusalTraits {
  @Text(NAME) workspace?: string;
  @Text(NAME) event_id?: string;
  @Text(NAME) reference?: string;
  @Text(NAME) code?: string;
  @Text(NAME) producer_key_id?: string;
  @Text(NAME) source?: string;
  @Time({ optional, description: 'Refused at or after this time' }) since?: Date;
  @Time({ optional, description: 'Refused before this time' }) until?: Date;
}

export class RefusalQuery extends IntersectionType(PageQuery, RefusalTraits) {
  @Choice(['true', 'false'], { optional, description: 'Whether the message is kept whole' })
  kept?: string;
}

/** The refusals that are kept whole, and meet all of the fields that are given. */
export class RefusalSelection extends RefusalTraits {
  @TextList({ optional, maxItems: 1000, pattern: { test: ID, message: "must be a refusal's id" } })
  ids?: string[];
}

export class RefusalView {
  @Text() id!: string;
  @Time() refused_at!: Date;
  @Text() code!: string;
  @Text() detail!: string;
  @Text({ nullable, description: 'As the event gave it' }) workspace!: string | null;
  @Text({ nullable }) event_id!: string | null;
  @Text({ nullable }) event_type!: string | null;
  @Text({ nullable }) reference!: string | null;
  @Choice(TRANSPORTS) transport!: string;
  @Text({ nullable, description: 'Null for the root key, and for a source' })
  producer_key_id!: string | null;
  @Text({ nullable }) source!: string | null;
  @Flag({ description: 'Nobody was told of it, so it is kept whole and can be tried again' })
  kept!: boolean;
}

export class WholeRefusalView extends RefusalView {
  @Text({ nullable }) subject!: string | null;
  @TextMap({ nullable }) headers!: Readonly<Record<string, string>> | null;
  @Text({
    nullable,
    description:
      'Null unless it is kept, and for a viewer. Bytes that are not UTF-8 show as U+FFFD',
  })
  body!: string | null;
}

export class RefusalsRetried {
  @Whole({ description: 'Events that are accepted now, and are no longer among the refusals' })
  retried!: number;
  @Whole({ description: 'Those that are refused again, and stay kept' }) left!: number;
}

export class RefusalsDiscarded {
  @Whole() discarded!: number;
}

export function numberOf(id: string): number {
  const digits = ID.exec(id)?.[1];
  if (!digits) throw Problem.notFound('refusal');
  return Number(digits);
}

export function filterOf({ ids, code, ...rest }: RefusalSelection): RefusalFilter {
  return { ...rest, code: code?.toUpperCase(), ids: ids?.map(numberOf) };
}

export const refusalId = ({ id }: RefusalRow): string => `ref_${id}`;

export const refusalView = (row: RefusalRow): RefusalView => ({ ...row, id: refusalId(row) });

export function wholeRefusalView({ message, ...row }: WholeRefusal): WholeRefusalView {
  const { subject = null, headers = null, body } = message ?? {};
  return { ...refusalView(row), subject, headers, body: body?.toString() ?? null };
}
