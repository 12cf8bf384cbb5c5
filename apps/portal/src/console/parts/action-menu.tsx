import { ActionIcon, Menu } from '@mantine/core';
import { Ellipsis, type LucideIcon } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import type { Column } from '../../ui/data-table';

export interface Action {
  readonly label: string;
  readonly icon: LucideIcon;
  readonly danger?: boolean;
  readonly dialog: (close: () => void) => ReactNode;
}

interface Props {
  readonly label: string;
  /** False for one that the role may not use. */
  readonly actions: readonly (Action | false)[];
  readonly size?: number;
}

/** A menu whose items each open a dialog. With no item, there is no menu. */
export function ActionMenu({ label, actions, size = 30 }: Props): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  // The dialog stays as it was chosen, though a refresh may change or remove its item.
  const [chosen, choose] = useState<Action>();
  const offered = actions.filter((action) => action !== false);
  if (offered.length === 0) return null;
  const open = (action: Action): void => {
    // The menu item is about to go, so the dialog must give the focus back to something else.
    button.current?.focus();
    choose(action);
  };
  return (
    <>
      <Menu
        position="bottom-end"
        shadow="md"
        withInitialFocusPlaceholder={false}
        returnFocus={!chosen}
      >
        <Menu.Target>
          <ActionIcon ref={button} variant="default" size={size} aria-label={label}>
            <Ellipsis size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {offered.map((action) => (
            <Menu.Item
              key={action.label}
              c={action.danger ? 'var(--bad)' : undefined}
              leftSection={<action.icon size={14} />}
              onClick={() => open(action)}
            >
              {action.label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {chosen?.dialog(() => choose(undefined))}
    </>
  );
}

/** The last column of a table, for the rows' menus. */
export function actionsColumn<T>(
  nameOf: (row: T) => string,
  actionsOf: (row: T) => Props['actions'],
): Column<T> {
  return {
    title: 'Actions',
    untitled: true,
    atEnd: true,
    width: 62,
    cell: (row) => <ActionMenu label={`Actions for ${nameOf(row)}`} actions={actionsOf(row)} />,
  };
}
