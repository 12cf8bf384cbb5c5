import { Kbd, TextInput } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { useRef, useState, type FormEvent, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useAddress } from '../../ui/address';
import classes from '../console.module.css';
import { withFilters } from '../hrefs';
import { VERBATIM } from '../parts/filters';
import { useOperator } from '../session/session';

export const SEARCH = 'GET /v1/console/search';

/** A role that reads only workspaces finds only those. */
const useSought = (): string =>
  useOperator().may('GET /v1/events')
    ? 'Workspace, event ID, reference, delivery ID or URL'
    : 'Workspace name or ID';

export function SearchBox(): ReactNode {
  const [location, navigate] = useLocation();
  const { get } = useAddress();
  const searched = location === '/search' ? get('q') : '';
  // What was typed gives way when the address changes, as by Back.
  const [draft, setDraft] = useState({ over: searched, text: searched });
  if (draft.over !== searched) setDraft({ over: searched, text: searched });
  const field = useRef<HTMLInputElement>(null);
  useHotkeys([['/', () => document.querySelector('[aria-modal]') ?? field.current?.select()]]);
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    const q = draft.text.trim();
    if (q) navigate(withFilters('/search', { q }), { replace: q === searched });
  };
  return (
    <form role="search" aria-label="Everything" className={classes.search} onSubmit={submit}>
      <TextInput
        ref={field}
        aria-label="Search everything"
        aria-keyshortcuts="/"
        enterKeyHint="search"
        placeholder={useSought()}
        leftSection={<Search size={14} />}
        rightSection={
          <Kbd size="xs" c="dimmed" visibleFrom="sm" aria-hidden>
            /
          </Kbd>
        }
        rightSectionPointerEvents="none"
        {...VERBATIM}
        value={draft.text}
        onChange={({ target }) => setDraft({ over: searched, text: target.value })}
      />
    </form>
  );
}
