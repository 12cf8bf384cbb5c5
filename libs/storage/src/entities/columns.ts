import { BigIntType, JsonType, PrimaryKey, Property } from '@mikro-orm/core';

type Column = ReturnType<typeof Property<object>>;

/** Uids, revisions and sequences all fit in 53 bits. */
const safeInteger = (): BigIntType<'number'> => new BigIntType('number');

export const NumberKey = (autoincrement = false): Column =>
  PrimaryKey({ type: safeInteger(), autoincrement });
export const TextKey = (): Column => PrimaryKey({ type: 'text' });

export const NumberColumn = (nullable = false): Column =>
  Property({ type: safeInteger(), nullable });
export const IntegerColumn = (nullable = false): Column => Property({ type: 'integer', nullable });
export const FractionColumn = (nullable = false): Column => Property({ type: 'double', nullable });
export const TextColumn = (nullable = false): Column => Property({ type: 'text', nullable });
export const FlagColumn = (): Column => Property({ type: 'boolean' });
export const TimeColumn = (nullable = false): Column => Property({ type: 'datetime', nullable });
export const JsonColumn = (nullable = false): Column => Property({ type: JsonType, nullable });

export const NULLABLE = true;
