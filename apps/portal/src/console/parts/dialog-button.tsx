import { Button, type ButtonProps } from '@mantine/core';
import type { LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';

export interface Closable {
  readonly onClose: () => void;
}

interface Props extends ButtonProps {
  readonly icon?: LucideIcon;
  readonly dialog: (close: () => void) => ReactNode;
  readonly 'aria-label'?: string;
}

export function DialogButton({ icon: Icon, dialog, ...look }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button leftSection={Icon && <Icon size={14} />} onClick={() => setOpen(true)} {...look} />
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}
