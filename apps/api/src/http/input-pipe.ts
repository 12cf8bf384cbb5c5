import {
  type ArgumentMetadata,
  type Type,
  type ValidationError,
  ValidationPipe,
} from '@nestjs/common';
import { isNullable, isObject, nestedListsOf } from './fields';
import { MAX_DEPTH, MAX_VALUES } from './json-body';
import { withMetadataGathered } from './metadata';
import { type FieldFault, MAX_FAULTS, pathTo, Problem } from './problem';
import { Turn } from './turn';

/** With the `u` flag, the range matches only a surrogate that has no partner. */
const UNSTORABLE = /[\0\uD800-\uDFFF]/u;

/** class-transformer's time grows with the square of an object's members. No field needs more. */
const MAX_MEMBERS = 250;

const UNSTORABLE_FAULT = 'must not contain NUL or half of a surrogate pair';

/** A header's name is the caller's own, so its fault says which half is meant. */
function badMember(
  parent: string,
  key: string,
  part: FieldFault['part'],
  message: string,
): Problem {
  return parent === 'headers'
    ? Problem.invalid([{ location: `${parent}.${key}`, part, message }])
    : Problem.field(pathTo(parent, key), message);
}

const isUnstorable = (value: unknown): boolean =>
  typeof value === 'string' && UNSTORABLE.test(value);

/** Refuses what Postgres cannot store, and what the libraries further on would recurse into. */
function checkStorable(value: unknown, location: string, depth: number): void {
  if (isUnstorable(value)) throw Problem.field(location, UNSTORABLE_FAULT);
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_DEPTH) throw Problem.field(location, `is over ${MAX_DEPTH} levels deep`);
  for (const [key, member] of Object.entries(value)) {
    if (isUnstorable(key)) throw badMember(location, key, 'name', UNSTORABLE_FAULT);
    if (isUnstorable(member)) throw badMember(location, key, 'value', UNSTORABLE_FAULT);
    checkStorable(member, pathTo(location, key), depth + 1);
  }
}

/** Refuses what class-transformer would be slow on, and the names that it drops or trips over. */
function checkTransformable(input: object): void {
  const found: [object, string][] = [[input, '']];
  let values = 0;
  for (const [value, location] of found) {
    const isList = Array.isArray(value);
    const size = isList ? value.length : Object.keys(value).length;
    if ((values += size) > MAX_VALUES || (!isList && size > MAX_MEMBERS)) {
      throw Problem.field(location || 'body', `has too many entries (${size})`);
    }
    for (const [key, member] of Object.entries(value) as [string, unknown][]) {
      if (key in Object.prototype || key === 'prototype')
        throw badMember(location, key, 'name', 'is not a known field');
      if (typeof member === 'object' && member) found.push([member, pathTo(location, key)]);
    }
  }
}

function faultsOf(errors: ValidationError[], parent = ''): FieldFault[] {
  return errors.flatMap(({ property, constraints = {}, children = [], value }): FieldFault[] => {
    const location = pathTo(parent, property);
    const [message] = Object.values(constraints);
    if (message === undefined) return faultsOf(children, location);
    if (constraints.whitelistValidation) return [{ location, message: 'is not a known field' }];
    if (value === undefined) return [{ location, message: 'is required' }];
    if (constraints.field) return [{ location, message: constraints.field }];
    return [
      { location, message: message.replace(`${property} `, '').replace('value in must', 'must') },
    ];
  });
}

/** The names stay, so that an unknown one is still refused. */
const withoutNulls = (row: object, keeps: (name: string) => boolean): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(row).map(([name, value]) => [name, keeps(name) ? value : (value ?? undefined)]),
  );

interface Progress {
  readonly faults: FieldFault[];
  readonly turn: Turn;
}

/** Runs on every body, query and path parameter. */
export class InputPipe extends ValidationPipe {
  constructor() {
    super({
      transform: true,
      whitelist: true,
      forbidNonWhitelisted: true,
      stopAtFirstError: true,
      exceptionFactory: (errors) => Problem.invalid(faultsOf(errors)),
    });
  }

  override async transform(value: unknown, metadata: ArgumentMetadata): Promise<unknown> {
    if (metadata.type === 'custom') return value;
    if (!metadata.metatype || !this.toValidate(metadata)) {
      checkStorable(value, metadata.data ?? '', 0);
      return super.transform(value, metadata);
    }
    if (value !== undefined && !isObject(value))
      throw Problem.field('body', 'must be a JSON object');
    const progress: Progress = { faults: [], turn: new Turn() };
    const { type, metatype } = metadata;
    const fields = type === 'query' ? withMetadataGathered(metatype, value ?? {}) : (value ?? {});
    const input = await this.read(metatype, fields, '', progress);
    if (progress.faults.length > 0) throw Problem.invalid(progress.faults);
    return input;
  }

  /** The items of a nested list are read one by one, so that a long one holds nobody up. */
  private async read(
    type: Type,
    value: Record<string, unknown>,
    location: string,
    progress: Progress,
  ): Promise<object> {
    const lists = nestedListsOf(type).filter(({ name, fits }) => fits(value[name]));
    const emptied = Object.fromEntries(lists.map(({ name }) => [name, []]));
    const input = await this.readFields(type, { ...value, ...emptied }, location, progress);
    for (const { name, itemType, nullClears = false } of lists) {
      const keepsNull = (field: string): boolean => nullClears && isNullable(itemType, field);
      const items: object[] = [];
      for (const item of value[name] as Record<string, unknown>[]) {
        if (progress.faults.length >= MAX_FAULTS) return input;
        if (progress.turn.isOver) await progress.turn.next();
        const place = `${pathTo(location, name)}[${items.length}]`;
        items.push(await this.read(itemType, withoutNulls(item, keepsNull), place, progress));
      }
      Object.assign(input, { [name]: items });
    }
    return input;
  }

  private async readFields(
    metatype: Type,
    value: object,
    location: string,
    { faults }: Progress,
  ): Promise<object> {
    try {
      checkTransformable(value);
      checkStorable(value, '', 0);
      return (await super.transform(value, { type: 'body', metatype })) as object;
    } catch (error) {
      if (!(error instanceof Problem) || !error.errors) throw error;
      const prefix = location && `${location}.`;
      faults.push(
        ...error.errors.map((fault) => ({ ...fault, location: prefix + fault.location })),
      );
      return {};
    }
  }
}

const pipe = new InputPipe();

/** For input that no route parameter carries, such as JSON inside a query string. */
export async function readInput<Input>(type: Type<Input>, value: unknown): Promise<Input> {
  return (await pipe.transform(value, { type: 'body', metatype: type })) as Input;
}
