/** Starts `work` unless the same is under way, and gives its result to all who asked meanwhile. */
export function singleFlight<Result>(
  underWay: Map<string, Promise<Result>>,
  key: string,
  work: () => Promise<Result>,
): Promise<Result> {
  let result = underWay.get(key);
  if (!result) underWay.set(key, (result = work().finally(() => underWay.delete(key))));
  return result;
}
