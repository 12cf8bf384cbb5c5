import { ActionIcon } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { Check, Copy as CopyIcon } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { toastError } from './toast';

export function Copy({ text, what }: { text: string; what: string }): ReactNode {
  const { copy, copied, error } = useClipboard();
  useEffect(() => {
    if (!error) return;
    const message = 'The browser does not allow copying here. Select the text and copy it.';
    toastError({ message });
  }, [error]);
  return (
    <ActionIcon
      variant="default"
      aria-label={copied ? 'Copied' : `Copy ${what}`}
      onClick={() => copy(text)}
    >
      {copied ? <Check size={14} /> : <CopyIcon size={14} />}
    </ActionIcon>
  );
}
