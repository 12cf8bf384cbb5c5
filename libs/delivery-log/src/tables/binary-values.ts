import { BadData } from '@hookjet/errors';
import { UNCOPIED_FROM_BYTES } from '@hookjet/records';

/** Postgres's own ids for the types. */
const TYPE_IDS = { bytea: 17, int8: 20, int4: 23, text: 25, uuid: 2950 } as const;

export type ColumnType = keyof typeof TYPE_IDS;
export type ColumnValue = string | number | Buffer | undefined;

const LENGTH_BYTES = 4;
const UUID_BYTES = 16;
const NULL = -1;
const TWO_TO_32 = 2 ** 32;
const LATEST_TIME = 8.64e15;
/** Each buffer is twice the size of the one before, so that a few values take little. */
const BUFFER_BYTES = { first: 512, most: 64 * 1024 };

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

/** Values in Postgres's binary format, which neither side has to escape or parse. */
export class BinaryValues {
  private readonly parts: Buffer[] = [];
  private buffer = Buffer.allocUnsafe(BUFFER_BYTES.first);
  /** What lies between these is not yet among the parts. */
  private start = 0;
  private end = 0;

  addInt16(value: number): void {
    this.makeRoom(2);
    this.end = this.buffer.writeInt16BE(value, this.end);
  }

  addInt32(value: number): void {
    this.makeRoom(4);
    this.end = this.buffer.writeInt32BE(value, this.end);
  }

  addBytes(bytes: Buffer): void {
    if (bytes.length >= UNCOPIED_FROM_BYTES) {
      this.cut();
      this.parts.push(bytes);
    } else {
      this.makeRoom(bytes.length);
      this.buffer.set(bytes, this.end);
      this.end += bytes.length;
    }
  }

  /** After its length, as an array and a row both have it. */
  add(type: ColumnType, value: ColumnValue): void {
    if (value === undefined) {
      this.addInt32(NULL);
    } else if (type === 'text' && typeof value === 'string') {
      this.addText(value, 'utf8', 3 * value.length);
    } else if (type === 'uuid' && typeof value === 'string' && value.length === 2 * UUID_BYTES) {
      if (this.addText(value, 'hex', UUID_BYTES) !== UUID_BYTES) throw unfit(value, type);
    } else if (type === 'int8' && typeof value === 'number' && Number.isSafeInteger(value)) {
      this.addInt32(8);
      this.addInt32(Math.floor(value / TWO_TO_32));
      this.addInt32(value | 0);
    } else if (type === 'int4' && typeof value === 'number' && (value | 0) === value) {
      this.addInt32(4);
      this.addInt32(value);
    } else if (type === 'bytea' && Buffer.isBuffer(value)) {
      this.addInt32(value.length);
      this.addBytes(value);
    } else {
      throw unfit(value, type);
    }
  }

  finish(): Buffer[] {
    this.cut();
    return this.parts;
  }

  private addText(text: string, encoding: BufferEncoding, mostBytes: number): number {
    this.makeRoom(LENGTH_BYTES + mostBytes);
    const length = this.buffer.write(text, this.end + LENGTH_BYTES, encoding);
    this.end = this.buffer.writeInt32BE(length, this.end) + length;
    return length;
  }

  private makeRoom(bytes: number): void {
    if (this.end + bytes <= this.buffer.length) return;
    this.cut();
    const usual = Math.min(2 * this.buffer.length, BUFFER_BYTES.most);
    this.buffer = Buffer.allocUnsafe(Math.max(bytes, usual));
    this.start = this.end = 0;
  }

  private cut(): void {
    if (this.end > this.start) this.parts.push(this.buffer.subarray(this.start, this.end));
    this.start = this.end;
  }
}

/** A parameter of a query. */
export function binaryArray(type: ColumnType, values: readonly ColumnValue[]): Buffer {
  const array = new BinaryValues();
  const header = [1, values.includes(undefined) ? 1 : 0, TYPE_IDS[type], values.length, 1];
  for (const field of header) array.addInt32(field);
  // No `for...of`: over so many kinds of array, it would allocate for each value.
  values.forEach((value) => array.add(type, value));
  return Buffer.concat(array.finish());
}
