/** Every figure but `serverCapacity` counts each copy of a message. */
export interface StorageFacts {
  readonly account: AccountUse & { readonly tiers?: Readonly<Record<string, AccountUse>> };
  /** What Hookjet's own streams hold. */
  readonly usedBytes: number;
  readonly copies: number;
  /** How many servers the streams are spread over. */
  readonly servers: number;
  readonly serverCapacity?: number;
  /** HOOKJET_STORAGE_LIMIT. */
  readonly setting?: number;
  /** What the streams held when a server said that it was full. */
  readonly refusedAt?: number;
}

interface AccountUse {
  readonly storage: number;
  readonly reserved_storage?: number;
  readonly limits: { readonly max_storage: number };
}

function accountLeaves({ account, usedBytes, copies }: StorageFacts): number {
  const tier = account.tiers?.[`R${copies}`];
  const { storage, limits } = tier ?? account;
  if (limits.max_storage <= 0) return Infinity;
  // A tier's limit is for one copy.
  return limits.max_storage * (tier ? copies : 1) - Math.max(0, storage - usedBytes);
}

/** One server may hold a copy of all that is ours, and holds its part of the others' streams. */
function serversLeave({ account, usedBytes, ...facts }: StorageFacts): number {
  // 2.10 adds -1 for each stream that reserves nothing, and reports the sum unsigned.
  const reserved = Number.isSafeInteger(account.reserved_storage) ? account.reserved_storage : 0;
  const unreserved = Math.max(0, account.storage - usedBytes - (reserved ?? 0));
  return ((facts.serverCapacity ?? Infinity) - unreserved / facts.servers) * facts.copies;
}

/** What Hookjet's streams may grow to beside everyone else's, or 0 if no limit is known. */
export function storageShare(facts: StorageFacts): number {
  const share = Math.min(
    facts.setting ?? serversLeave(facts),
    accountLeaves(facts),
    facts.refusedAt ?? Infinity,
  );
  return share === Infinity ? 0 : Math.max(1, Math.floor(share));
}
