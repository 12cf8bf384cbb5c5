import { Nested, Text, TextList, Time, TrimmedText, Whole } from '../http';
import { ApiProperty } from '@nestjs/swagger';

const [optional, nullable] = [true, true];

export const SOURCE_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;
const STREAM_NAME = {
  test: /^[^\s\p{Cc}.*>/\\]+$/u,
  message: 'must be the name of a stream, with no space, dot, slash or wildcard',
};

const Trimmed = (options: Parameters<typeof Text>[0]): PropertyDecorator =>
  TrimmedText({ min: 1, ...options });

const Expression = (
  options: { optional?: boolean; description?: string } = {},
): PropertyDecorator => Trimmed({ max: 1024, ...options });

/** Each is JMESPath over `{"subject": [its words], "headers", "body"}`. */
export class SourceMapFields {
  @Expression() workspace!: string;
  @Expression() type!: string;
  @Expression({ optional }) id?: string;
  @Expression({ optional }) idempotency_key?: string;
  @Expression({ optional }) reference?: string;
  @Expression({ optional }) occurred_at?: string;
  @Expression({ optional }) collapse_key?: string;
  @Expression({ optional }) audience?: string;
  @Expression({ optional, description: "Users' ids, or objects of `user_id` and `data`" })
  recipients?: string;
  @Expression({ optional }) workspace_data?: string;
  @Expression({ optional, description: 'By default the body, byte for byte' }) data?: string;
}

export class PutSource {
  @Trimmed({
    optional,
    nullable,
    max: 255,
    pattern: STREAM_NAME,
    description: 'Without one, Hookjet makes a stream that captures `subject`. It cannot change',
  })
  stream?: string | null;

  @Trimmed({ optional, nullable, max: 255, description: "By default, all of the stream's" })
  subject?: string | null;

  @Trimmed({
    optional,
    max: 64,
    description: '`new` (the default), `all` or a time. It cannot change',
  })
  start?: string;

  @Whole({
    optional,
    nullable,
    min: 2 ** 20,
    description: 'The size of a stream that Hookjet makes',
  })
  max_bytes?: number | null;

  @TextList({
    optional,
    nullable,
    maxItems: 10_000,
    min: 1,
    max: 128,
    description: 'The ids of those that its events may be for; all, if null or absent',
  })
  workspaces?: string[] | null;

  @Nested(SourceMapFields, { optional, nullable, description: 'Without it, a message is an event' })
  map?: SourceMapFields | null;
}

export class SourceLagView {
  @Text() name!: string;
  @Whole({ nullable, description: 'Messages that are not acked yet. Null if there is a `fault`' })
  lag!: number | null;
  @ApiProperty({ type: Number, nullable, description: 'The age of the oldest of them' })
  lag_seconds!: number | null;
  @Whole({ nullable, description: 'Those of them that have been read, and wait to be stored' })
  waiting!: number | null;
  @Text({ nullable, description: 'Why it cannot be read' }) fault!: string | null;
}

export class SourceView extends SourceLagView {
  @Text() stream!: string;
  @Text({ nullable }) subject!: string | null;
  @Text() start!: string;
  @Whole({ nullable, description: 'Null unless Hookjet made the stream' }) max_bytes!:
    number | null;
  @TextList({ nullable }) workspaces!: readonly string[] | null;
  @Nested(SourceMapFields, { nullable }) map!: Partial<SourceMapFields> | null;
  @Time() created_at!: Date;
  @Time() updated_at!: Date;
}
