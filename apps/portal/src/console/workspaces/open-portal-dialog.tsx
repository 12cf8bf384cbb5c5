import { Anchor, Checkbox } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { useChange } from '../../api/change';
import { Notice } from '../../ui/notice';
import type { Closable } from '../parts/dialog-button';
import { faultsBeside, FormDialog } from '../parts/form-dialog';
import { useOperator } from '../session/session';
import { UserField } from './user-field';

export const PORTAL_LINK = 'POST /v1/workspaces/{ws}/portal-links';

/** False if the browser blocked it. With `noopener`, that could not be told. */
function openTab(url: string): boolean {
  const tab = open(url);
  if (tab) tab.opener = null;
  return tab !== null;
}

export function OpenPortalDialog({
  userId = '',
  onClose,
}: Closable & { userId?: string }): ReactNode {
  const mayChange = useOperator().has('provision');
  const form = useForm({ initialValues: { user_id: userId, read_only: true } });
  const [blockedUrl, setBlockedUrl] = useState<string>();
  const link = useChange(PORTAL_LINK, {
    subject: 'The link',
    verb: 'made',
    // The new tab is the outcome.
    announce: () => undefined,
    onRefused: faultsBeside(form),
    onDone: ({ url }) => (openTab(url) ? onClose() : setBlockedUrl(url)),
  });
  return (
    <FormDialog
      title="Open its portal"
      text={`The portal opens in a new tab as this user sees it, and works for an hour.${mayChange ? '' : ' For your role it is read-only.'}`}
      action="Open"
      isDisabled={!form.values.user_id}
      form={form}
      change={link}
      onConfirm={() => link.submit({ ...form.values, expires_in: '1h' })}
      onClose={onClose}
    >
      <UserField form={form} />
      {mayChange && (
        <Checkbox
          label="Read-only"
          description="Otherwise you can reveal secrets, and what you change is done as this user."
          {...form.getInputProps('read_only', { type: 'checkbox' })}
        />
      )}
      {blockedUrl && (
        <Notice tone="info" role="alert" title="The browser did not open the tab">
          <Anchor href={blockedUrl} target="_blank" rel="noreferrer" mr="auto">
            Go to the portal
          </Anchor>
        </Notice>
      )}
    </FormDialog>
  );
}
