// What a page shows is in its address, so that Reload, Back and a link all bring it back.
import { useDebouncedCallback } from '@mantine/hooks';
import { useRef, useState } from 'react';
import { useSearchParams } from 'wouter';

/** The cursor of each page of a list that has been turned, once for each. */
export const CURSORS = 'after';
/** The most that the API takes in a filter. */
const MAX_LENGTH = 1024;
const TYPING_MS = 300;

/** An empty value is left out of the address. */
type Changes = Readonly<Record<string, string | readonly string[]>>;
type Setter = (changes: Changes, options?: { readonly replace?: boolean }) => void;

export interface Address {
  /** Empty if the address has none. */
  readonly get: (name: string) => string;
  readonly getAll: (name: string) => string[];
  /** Undefined unless the value is one of the keys of `choices`. */
  readonly choice: <Key extends string>(
    name: string,
    choices: Readonly<Record<Key, unknown>>,
  ) => Key | undefined;
  readonly set: Setter;
  /** As `set`, and the page's list starts again from its first page. */
  readonly filter: Setter;
  /** Another path with the same values, as for a drawer over the page. */
  readonly at: (path: string) => string;
}

export function useAddress(): Address {
  const [values, setValues] = useSearchParams();
  const get = (name: string): string =>
    [...(values.get(name) ?? '').replace(/\p{Cc}/gu, ' ')].slice(0, MAX_LENGTH).join('');
  const set: Setter = (changes, options) => {
    const next = new URLSearchParams(values);
    for (const [name, value] of Object.entries(changes)) {
      next.delete(name);
      for (const each of [value].flat()) if (each) next.append(name, each);
    }
    setValues(next, options);
  };
  const query = values.toString();
  return {
    get,
    getAll: (name) => values.getAll(name),
    choice: (name, choices) =>
      (Object.keys(choices) as (keyof typeof choices)[]).find(
        (key) => key.toLowerCase() === get(name).trim().toLowerCase(),
      ),
    set,
    filter: (changes, options) => set({ ...changes, [CURSORS]: [] }, options),
    at: (path) => (query ? `${path}?${query}` : path),
  };
}

export interface TypedFilter {
  readonly value: string;
  readonly onChange: (text: string) => void;
}

/**
 * For a field whose text is a filter. The address follows once the typing pauses, and a run of edits
 * is one step for Back. `also` are the other changes that go with it.
 */
export function useTypedFilter(name: string, also: Changes = {}): TypedFilter {
  const address = useAddress();
  const [draft, setDraft] = useState<string>();
  const written = useRef<string>(undefined);
  const write = useDebouncedCallback((text: string) => {
    setDraft(undefined);
    if (text === address.get(name)) return;
    // Emptying the field ends the run, so that Back brings the text back.
    address.filter(
      { ...also, [name]: text },
      { replace: !!text && written.current === location.href },
    );
    written.current = text ? location.href : undefined;
  }, TYPING_MS);
  return {
    value: draft ?? address.get(name),
    onChange: (text) => {
      setDraft(text);
      write(text);
    },
  };
}
