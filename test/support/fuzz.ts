import { createContext, Script } from 'node:vm';
import fc from 'fast-check';

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const RUNS = Number(process.env.FUZZ_RUNS ?? 500);
const HANG_MS = 20_000;

const context = createContext({});
const call = new Script('check()');

/** Checks generated inputs. `FUZZ_SEED` gives other ones, and `FUZZ_RUNS` more of them. */
export function fuzz<Input>(inputs: fc.Arbitrary<Input>, check: (input: Input) => void): void {
  let hasHung = false;
  const property = fc.property(inputs, (input) => {
    // An input that hangs is reported as it is, since shrinking it would take hours.
    if (hasHung) return;
    const startedAt = Date.now();
    context.check = () => check(input);
    try {
      // Jest cannot stop a loop that never yields, and this can.
      call.runInContext(context, { timeout: HANG_MS });
    } finally {
      hasHung = Date.now() - startedAt >= HANG_MS;
    }
  });
  fc.assert(property, { seed: SEED, numRuns: RUNS });
}

/** Any index is as likely as another, which fast-check's taste for extremes would not give. */
export const anyPlace = fc.noBias(fc.nat());

/** The same bytes after a few edits. What is put in is a random byte or one of `tokens`. */
export function damaged(
  originals: fc.Arbitrary<Buffer>,
  tokens: readonly string[],
): fc.Arbitrary<Buffer> {
  const inserted = fc.oneof(
    fc.constant(Buffer.alloc(0)),
    fc.nat(255).map((byte) => Buffer.of(byte)),
    fc.constantFrom(...tokens).map((token) => Buffer.from(token, 'latin1')),
  );
  const removed = fc.constantFrom(0, 0, 1, 1, 1, 2, 'as many', 'as many', 30, Infinity);
  const edits = fc.array(fc.tuple(anyPlace, removed, inserted), { minLength: 1, maxLength: 3 });
  return fc.tuple(originals, edits).map(([original, each]) =>
    each.reduce((bytes, [place, count, added]) => {
      const at = place % (bytes.length + 1);
      const rest = bytes.subarray(at + (count === 'as many' ? added.length : count));
      return Buffer.concat([bytes.subarray(0, at), added, rest]);
    }, original),
  );
}
