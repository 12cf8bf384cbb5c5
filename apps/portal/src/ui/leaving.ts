import { useWindowEvent } from '@mantine/hooks';

/** Has the browser ask before the tab is closed or reloaded, while that would lose something. */
export function useWarningOnLeaving(wouldLose: boolean): void {
  useWindowEvent('beforeunload', (event) => {
    if (wouldLose) event.preventDefault();
  });
}
