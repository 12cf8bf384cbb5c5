import type { Schemas } from '@hookjet/api-types';
import { NativeSelect, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useEffect, type ReactNode } from 'react';
import { useRead } from '../../api/hooks';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { VERBATIM } from '../parts/filters';

export type User = Schemas['UserView'];

export const nameOfUser = ({ name, email, id }: User): string => name || email || id;

/** Chooses one of the current workspace's active users: at first an admin, who sees the most. */
export function UserField<Values extends { user_id: string }>(props: {
  form: UseFormReturnType<Values>;
}): ReactNode {
  const field = props.form.getInputProps('user_id');
  const query = useRead('GET /v1/workspaces/{ws}/users', { query: { limit: 250 } });
  const active = query.data?.data.filter((user) => user.active) ?? [];
  const usual = (active.find(({ admin }) => admin) ?? active[0])?.id;
  const choose = field.onChange as (id: string) => void;
  useEffect(() => {
    if (usual && !props.form.getValues().user_id) choose(usual);
  }, [usual]);
  const options = active.map((user) => ({
    value: user.id,
    label: `${nameOfUser(user)} (${user.admin ? 'admin' : 'member'})`,
  }));
  return (
    <Loaded query={query} quiet>
      {({ next_cursor }) => {
        // There are too many to list.
        if (next_cursor) return <TextInput label="User ID" {...VERBATIM} {...field} />;
        if (usual) return <NativeSelect label="User" data={options} {...field} />;
        return (
          <Notice
            tone="warn"
            title="This workspace has no active user"
            text="One must be added first."
          />
        );
      }}
    </Loaded>
  );
}
