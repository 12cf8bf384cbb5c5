/** Signing and writing this much of a body takes about as long as all else in a delivery. */
const BYTES_PER_DELIVERY = 32 * 1024;

/** The work of one delivery with a body of this size, where a small one counts as 1. */
export const costOf = (bytes: number): number => 1 + Math.floor(bytes / BYTES_PER_DELIVERY);
