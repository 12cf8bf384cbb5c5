import { type FieldFault, Problem } from '../http';

/** Throws a refusal of one item again, with its faults at that item's place in the request. */
export function refuseAt(place: string, error: unknown): never {
  if (!(error instanceof Problem) || error.status >= 500) throw error;
  const errors = error.errors?.map((fault) => ({
    ...fault,
    location: `${place}.${fault.location}`,
  }));
  throw new Problem(error.status, error.code, `${place}.${error.detail}`, {
    errors: errors ?? [{ location: place, message: error.detail }],
  });
}

export function* repeatsIn<Field extends string>(
  place: string,
  items: readonly Record<Field, string>[],
  field: Field,
): Iterable<FieldFault> {
  const seen = new Set<string>();
  for (const [index, { [field]: name }] of items.entries()) {
    if (seen.has(name))
      yield { location: `${place}[${index}].${field}`, message: `repeats ${name}` };
    seen.add(name);
  }
}
