/** Postgres's own ids for the element types. */
const TYPE_IDS = { bytea: 17, int8: 20, int4: 23, text: 25, uuid: 2950 } as const;

export type ColumnType = keyof typeof TYPE_IDS;
export type ColumnValue = string | number | Buffer | undefined;

const HEADER_BYTES = 20;
const UUID_BYTES = 16;
const TWO_TO_32 = 2 ** 32;

/** A value that its column cannot hold. */
export class UnfitValue extends Error {}

const LATEST_TIME = 8.64e15;

/** A time that no `Date` can hold would be stored, and then fail every page that shows it. */
export function validTime(time: number): number {
  if (typeof time === 'number' && Math.abs(time) <= LATEST_TIME) return Math.round(time);
  throw new UnfitValue(`${String(time).slice(0, 60)} is not a valid time`);
}

function roomFor(type: ColumnType, value: ColumnValue): number {
  if (value === undefined) return 0;
  if (type === 'text' && typeof value === 'string') return value.length * 3;
  if (type === 'bytea' && Buffer.isBuffer(value)) return value.length;
  if (type === 'uuid' && typeof value === 'string' && value.length === 32) return UUID_BYTES;
  if (type === 'int8' && Number.isSafeInteger(value)) return 8;
  if (type === 'int4' && typeof value === 'number' && (value | 0) === value) return 4;
  throw new UnfitValue(`${JSON.stringify(value).slice(0, 60)} is not a valid ${type}`);
}

function write(
  into: Buffer,
  at: number,
  type: ColumnType,
  value: string | number | Buffer,
): number {
  if (typeof value === 'string') {
    if (type === 'text') return into.write(value, at);
    if (into.write(value, at, 'hex') === UUID_BYTES) return UUID_BYTES;
    throw new UnfitValue(`${JSON.stringify(value)} is not a stamp`);
  }
  if (typeof value !== 'number') return value.copy(into, at);
  if (type === 'int4') return into.writeInt32BE(value, at) - at;
  into.writeInt32BE(Math.floor(value / TWO_TO_32), at);
  into.writeUInt32BE(value >>> 0, at + 4);
  return 8;
}

/** An array parameter in Postgres's binary format, which neither side has to escape or parse. */
export function binaryArray(type: ColumnType, values: readonly ColumnValue[]): Buffer {
  let room = HEADER_BYTES;
  for (const value of values) room += 4 + roomFor(type, value);

  const array = Buffer.allocUnsafe(room);
  const header = [1, values.includes(undefined) ? 1 : 0, TYPE_IDS[type], values.length, 1];
  let offset = 0;
  for (const field of header) offset = array.writeInt32BE(field, offset);
  for (const value of values) {
    const length = value === undefined ? -1 : write(array, offset + 4, type, value);
    offset = array.writeInt32BE(length, offset) + Math.max(length, 0);
  }
  return array.subarray(0, offset);
}
