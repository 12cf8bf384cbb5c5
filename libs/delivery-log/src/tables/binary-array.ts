import { BadData } from '@hookjet/errors';

/** Postgres's own ids for the element types. */
const TYPE_IDS = { bytea: 17, int8: 20, int4: 23, text: 25, uuid: 2950 } as const;

export type ColumnType = keyof typeof TYPE_IDS;
export type ColumnValue = string | number | Buffer | undefined;

const HEADER_BYTES = 20;
const UUID_BYTES = 16;
const TWO_TO_32 = 2 ** 32;
const LATEST_TIME = 8.64e15;

/** A value that its column cannot hold. */
export class UnfitValue extends BadData {}

function unfit(value: unknown, type: string): UnfitValue {
  return new UnfitValue(`${String(JSON.stringify(value)).slice(0, 60)} is not a valid ${type}`);
}

/** A time that no `Date` can hold would be stored, and then fail every page that shows it. */
export function validTime(time: number): number {
  if (typeof time === 'number' && Math.abs(time) <= LATEST_TIME) return Math.round(time);
  throw unfit(time, 'time');
}

function roomFor(type: ColumnType, value: ColumnValue): number {
  if (value === undefined) return 0;
  if (type === 'text' && typeof value === 'string') return value.length * 3;
  if (type === 'bytea' && Buffer.isBuffer(value)) return value.length;
  if (type === 'uuid' && typeof value === 'string' && value.length === 32) return UUID_BYTES;
  if (type === 'int8' && Number.isSafeInteger(value)) return 8;
  if (type === 'int4' && typeof value === 'number' && (value | 0) === value) return 4;
  throw unfit(value, type);
}

/** An array parameter in Postgres's binary format, which neither side has to escape or parse. */
export function binaryArray(type: ColumnType, values: readonly ColumnValue[]): Buffer {
  // No `for...of`: over so many kinds of array, it would allocate for each value.
  const room = values.reduce<number>((sum, value) => sum + 4 + roomFor(type, value), HEADER_BYTES);
  const array = Buffer.allocUnsafe(room);
  const view = new DataView(array.buffer, array.byteOffset, room);
  const header = [1, values.includes(undefined) ? 1 : 0, TYPE_IDS[type], values.length, 1];
  header.forEach((field, at) => view.setInt32(4 * at, field));

  let offset = HEADER_BYTES;
  let previous: ColumnValue;
  let length = -1;
  values.forEach((value) => {
    const at = offset + 4;
    if (value === undefined) {
      length = -1;
    } else if (typeof value === 'number') {
      length = type === 'int8' ? 8 : 4;
      if (type === 'int8') view.setInt32(at, Math.floor(value / TWO_TO_32));
      view.setUint32(at + length - 4, value >>> 0);
    } else if (value === previous) {
      // Neighbouring rows share most of their text, and copying is far cheaper than encoding.
      array.copyWithin(at, offset - length, offset);
    } else if (typeof value === 'string') {
      length = type === 'uuid' ? array.write(value, at, 'hex') : array.write(value, at);
      if (type === 'uuid' && length !== UUID_BYTES) throw unfit(value, type);
    } else {
      array.set(value, at);
      length = value.length;
    }
    view.setInt32(offset, length);
    offset = at + Math.max(length, 0);
    previous = value;
  });
  return array.subarray(0, offset);
}
