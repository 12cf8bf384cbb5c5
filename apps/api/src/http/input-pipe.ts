import {
  type ArgumentMetadata,
  type Type,
  type ValidationError,
  ValidationPipe,
} from '@nestjs/common';
import { type FieldFault, Problem } from './problem';

const MAX_DEPTH = 64;
/** With the `u` flag, the range matches only a surrogate that has no partner. */
const UNSTORABLE = /[\0\uD800-\uDFFF]/u;

export function pathTo(parent: string, key: string): string {
  if (/^\d+$/.test(key)) return `${parent}[${key}]`;
  return parent ? `${parent}.${key}` : key;
}

/** Refuses what Postgres cannot store, and what the libraries further on would recurse into. */
function checkStorable(value: unknown, location: string, depth: number): void {
  if (typeof value === 'string' && UNSTORABLE.test(value)) {
    throw Problem.field(location, 'must not contain NUL or half of a surrogate pair');
  }
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_DEPTH) throw Problem.field(location, `is over ${MAX_DEPTH} levels deep`);
  for (const [key, member] of Object.entries(value)) {
    const path = pathTo(location, key);
    checkStorable(key, path, depth);
    checkStorable(member, path, depth + 1);
  }
}

/** class-transformer drops these names without a word, and trips over `constructor`. */
function checkNames(value: unknown, location: string): void {
  if (typeof value !== 'object' || value === null) return;
  for (const [key, member] of Object.entries(value)) {
    const path = pathTo(location, key);
    if (key in Object.prototype || key === 'prototype')
      throw Problem.field(path, 'is not a known field');
    checkNames(member, path);
  }
}

function faultsOf(errors: ValidationError[], parent = ''): FieldFault[] {
  return errors.flatMap(({ property, constraints = {}, children = [], value }): FieldFault[] => {
    const location = pathTo(parent, property);
    const [message] = Object.values(constraints);
    if (message === undefined) return faultsOf(children, location);
    if (constraints.whitelistValidation) return [{ location, message: 'is not a known field' }];
    if (value === undefined) return [{ location, message: 'is required' }];
    return [
      { location, message: message.replace(`${property} `, '').replace('value in must', 'must') },
    ];
  });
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

  override transform(value: unknown, metadata: ArgumentMetadata): Promise<unknown> {
    if (metadata.type === 'custom') return Promise.resolve(value);
    checkStorable(value, metadata.data ?? '', 0);
    if (this.toValidate(metadata)) {
      if (value !== undefined && (typeof value !== 'object' || !value || Array.isArray(value))) {
        throw Problem.field(metadata.data ?? 'body', 'must be a JSON object');
      }
      checkNames(value, metadata.data ?? '');
    }
    return super.transform(value, metadata);
  }
}

const pipe = new InputPipe();

/** For input that no route parameter carries, such as JSON inside a query string. */
export async function readInput<Input>(type: Type<Input>, value: unknown): Promise<Input> {
  return (await pipe.transform(value, { type: 'body', metatype: type })) as Input;
}
