import { Text } from '@mantine/core';
import { ExternalLink, Pencil, Plus, Trash2, UsersRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages } from '../../api/pages';
import { type Column, TwoLines } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { Mono } from '../../ui/values';
import { type Action, actionsColumn } from '../parts/action-menu';
import { OnPhone } from '../parts/columns';
import { ConfirmChange } from '../parts/confirm-change';
import { DialogButton } from '../parts/dialog-button';
import { type Operator, useOperator } from '../session/session';
import { activationOf, activeColumn, CHANGE } from './activation';
import { OpenPortalDialog, PORTAL_LINK } from './open-portal-dialog';
import { ADD_USER, UserDialog } from './user-dialog';
import { nameOfUser, type User } from './user-field';

const DELETE = 'DELETE /v1/workspaces/{ws}/users/{user}';

const roleOf = ({ admin }: User): string => (admin ? 'Admin' : 'Member');

const actionsOf = (user: User, { may }: Operator): (Action | false)[] => [
  may(PORTAL_LINK) &&
    user.active && {
      label: 'Open the portal as them',
      icon: ExternalLink,
      dialog: (close) => <OpenPortalDialog userId={user.id} onClose={close} />,
    },
  may(CHANGE.user) && {
    label: 'Edit',
    icon: Pencil,
    dialog: (close) => <UserDialog user={user} onClose={close} />,
  },
  may(CHANGE.user) &&
    activationOf(
      'user',
      user,
      `The API keys, portal links and own endpoints of ${nameOfUser(user)}`,
    ),
  may(DELETE) && {
    label: 'Delete',
    icon: Trash2,
    danger: true,
    dialog: (close) => (
      <ConfirmChange
        danger
        title="Delete this user?"
        text={`The API keys and own endpoints of ${nameOfUser(user)} are deleted too. Workspace-wide endpoints that they created stay. This cannot be undone.`}
        action="Delete"
        route={DELETE}
        of={{ path: { user: user.id }, subject: 'The user', verb: 'deleted' }}
        onClose={close}
      />
    ),
  },
];

export function Users(): ReactNode {
  const operator = useOperator();
  const pages = usePages('GET /v1/workspaces/{ws}/users');
  const columns: Column<User>[] = [
    {
      title: 'User',
      cell: (row) => (
        <>
          <TwoLines first={nameOfUser(row)} second={<Mono>{row.id}</Mono>} />
          <OnPhone>{roleOf(row)}</OnPhone>
        </>
      ),
    },
    { title: 'Email address', wideOnly: true, cell: (row) => <Text truncate>{row.email}</Text> },
    { title: 'Role', width: 120, wideOnly: true, cell: roleOf },
    activeColumn(),
    actionsColumn(nameOfUser, (row) => actionsOf(row, operator)),
  ];
  const add = operator.may(ADD_USER) && (
    <DialogButton size="xs" icon={Plus} dialog={(close) => <UserDialog onClose={close} />}>
      Add user
    </DialogButton>
  );
  const empty = (
    <Empty
      icon={UsersRound}
      title="No users yet"
      text="The portal and API keys each need a user to act as."
    />
  );
  return (
    <Panel title="Users" actions={add} flush>
      <PagedTable label="Users" pages={pages} columns={columns} empty={empty} />
    </Panel>
  );
}
