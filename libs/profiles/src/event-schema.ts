import Ajv, { type Options, type ValidateFunction } from 'ajv';
import Ajv2020 from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import type { EventType, Fault } from './profile';
import { faultOf } from './schema-faults';

// JSON Schema allows keywords and formats that a validator does not know.
const OPTIONS: Options = { strict: false, logger: false, ownProperties: true };

type Dialect = typeof Ajv | typeof Ajv2020;

/** 2020-12, as in OpenAPI 3.1, unless the schema says that it is draft 7. */
function dialectOf(schema: { $schema?: unknown }): Dialect {
  return typeof schema.$schema === 'string' && schema.$schema.includes('draft-07') ? Ajv : Ajv2020;
}

const validators = new WeakMap<object, ValidateFunction>();

/** An Ajv of its own for each schema: two cannot clash over an `$id`, and an old one is freed. */
function validatorFor(schema: object): ValidateFunction {
  let validate = validators.get(schema);
  if (!validate) {
    const ajv = new (dialectOf(schema))({ ...OPTIONS, meta: false, validateSchema: false });
    validators.set(schema, (validate = addFormats(ajv).compile(schema)));
  }
  return validate;
}

/** The first thing in `data` that the schema refuses. Stopping there keeps a refusal cheap. */
export function checkAgainst(schema: object, data: unknown, root: readonly string[]): Fault[] {
  const validate = validatorFor(schema);
  if (validate(data)) return [];
  // Where alternatives were tried, the last error sums them up.
  return (validate.errors ?? []).slice(-1).map((error) => faultOf(error, root));
}

/** Locations start with `data`. */
export function checkEventData(eventType: EventType, data: unknown): Fault[] {
  return eventType.schema ? checkAgainst(eventType.schema, data, ['data']) : [];
}

/** Compiling a dialect's own schema is slow, so these are kept. */
const schemaCheckers = new Map<Dialect, Ajv | Ajv2020>();

export function checkSchema(schema: object, root: readonly string[]): Fault[] {
  const location = root.join('.');
  if ('$async' in schema) return [{ location: `${location}.$async`, message: 'is not supported' }];
  const dialect = dialectOf(schema);
  const checker = schemaCheckers.get(dialect) ?? new dialect(OPTIONS);
  schemaCheckers.set(dialect, checker);
  try {
    if (!checker.validateSchema(schema)) {
      return (checker.errors ?? []).slice(0, 1).map((error) => faultOf(error, root));
    }
    // Running it once finds a reference that leads only to itself.
    validatorFor(schema)({});
    return [];
  } catch (error) {
    return [{ location, message: `is not a usable JSON Schema: ${(error as Error).message}` }];
  }
}
