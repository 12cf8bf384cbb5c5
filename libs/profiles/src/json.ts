export type JsonObject = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export interface JsonNode {
  readonly path: readonly string[];
  readonly value: unknown;
}

/** The value and everything in it, each parent before its children. */
export function* walk(value: unknown, path: readonly string[] = []): Generator<JsonNode> {
  yield { path, value };
  if (typeof value !== 'object' || value === null) return;
  for (const [name, child] of Object.entries(value)) yield* walk(child, [...path, name]);
}
