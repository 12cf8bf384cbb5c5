export interface TypeGroup<Type> {
  /** Null if no type has a group. */
  readonly heading: string | null;
  readonly types: readonly Type[];
}

const UNGROUPED = 'Other';

/** In the catalog's order, with the types that have no group last. */
export function groupsOf<Type extends { readonly group: string | null }>(
  types: readonly Type[],
): TypeGroup<Type>[] {
  const named = types.flatMap(({ group }) => group ?? []);
  if (named.length === 0) return [{ heading: null, types }];
  return [...new Set([...named, UNGROUPED])]
    .map((heading) => ({
      heading,
      types: types.filter(({ group }) => (group ?? UNGROUPED) === heading),
    }))
    .filter((group) => group.types.length > 0);
}
