import { useLocalStorage } from '@mantine/hooks';

const REMEMBERED = 100;

export interface Dismissed {
  readonly has: (id: string) => boolean;
  readonly add: (id: string) => void;
}

/** The notices that the reader has put away. Without storage, they come back with the page. */
export function useDismissed(): Dismissed {
  const [stored, store] = useLocalStorage<unknown>({
    key: 'hookjet.dismissed',
    getInitialValueInEffect: false,
  });
  const ids: unknown[] = Array.isArray(stored) ? stored : [];
  return {
    has: (id) => ids.includes(id),
    add: (id) => store([...ids, id].slice(-REMEMBERED)),
  };
}
