import { NativeSelect, TextInput } from '@mantine/core';
import type { GetInputPropsReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { useRead } from '../../api/hooks';
import { VERBATIM } from '../parts/filters';
import { useOperator } from '../session/session';

const PROFILES = 'GET /v1/profiles';
const WORDS = {
  label: 'Profile',
  description: 'The format, signature and retries of its webhooks.',
};

function ProfileChoice(props: GetInputPropsReturnType): ReactNode {
  const profiles = useRead(PROFILES, { query: { limit: 250 } }).data?.data ?? [];
  const names = new Set([...profiles.map(({ name }) => name), String(props.value)]);
  return <NativeSelect {...WORDS} data={[...names]} {...props} />;
}

/** A role that may not list the profiles types the name. */
export function ProfileField(props: GetInputPropsReturnType): ReactNode {
  const { may } = useOperator();
  return may(PROFILES) ? (
    <ProfileChoice {...props} />
  ) : (
    <TextInput {...WORDS} {...VERBATIM} {...props} />
  );
}
