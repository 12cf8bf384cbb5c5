import type { ProfileDocument, ResolvedDocument } from './document';
import type { EventType, Fault } from './profile';
import { SchemaAllowance } from './schema/allowance';
import { SchemaReview } from './schema/review';
import { Definitions, Schema } from './schema/schema';
import { validate } from './schema/validate';

/** The schema of each of the document's event types, by its place in the list. */
export function schemasOf(
  document: ResolvedDocument,
  definitions = new Definitions(document.definitions),
): (Schema | null)[] {
  return (document.event_types ?? []).map(({ schema }, index) =>
    schema ? new Schema(schema, definitions, ['event_types', String(index), 'schema']) : null,
  );
}

/** Locations start with `data`. The events of one request share an `allowance`. */
export function checkEventData(
  { schema }: EventType,
  data: unknown,
  bytes = 0,
  allowance = new SchemaAllowance(),
): Fault[] {
  allowance.admit(bytes);
  return schema ? validate(schema, data, 'data', allowance) : [];
}

/** What is wrong with the schemas and examples. `written` is the part of `document` being saved. */
export function checkSchemas(document: ResolvedDocument, written: ProfileDocument): Fault[] {
  const definitions = new Definitions(document.definitions);
  const schemas = schemasOf(document, definitions);
  const roots = [...schemas.filter((schema) => schema !== null), ...definitions.all()];
  const { faults } = new SchemaReview(
    roots,
    (field) => field === 'definitions' || field in written,
  );
  if (faults.length > 0) return faults;
  const allowance = new SchemaAllowance();
  return schemas.flatMap((schema, index) => {
    const example = document.event_types?.[index]?.example;
    if (!schema || !example) return [];
    allowance.admit(JSON.stringify(example).length);
    return validate(schema, example, `event_types.${index}.example`, allowance);
  });
}
