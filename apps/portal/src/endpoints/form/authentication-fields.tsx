import { Button, Checkbox, Group, Radio, SimpleGrid, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRules } from '../../api/hooks';
import { Panel } from '../../ui/panel';
import { type Draft, type DraftForm, MASK } from './draft';
import { HeaderFields } from './header-fields';
import { SecretField } from './secret-field';

const TLS_PARTS = [
  { part: 'cert', label: 'Client certificate', placeholder: '-----BEGIN CERTIFICATE-----' },
  { part: 'key', label: 'Private key', placeholder: 'Unencrypted, in PEM' },
  { part: 'ca', label: 'Your server’s authority', placeholder: 'Only if it is a private one' },
] as const;

interface Props {
  readonly form: DraftForm;
  readonly saved: Draft;
}

function OauthFields({ form, saved }: Props): ReactNode {
  return (
    <Stack gap="sm" pl={{ xs: 32 }}>
      <TextInput label="Token URL" type="url" {...form.getInputProps('oauth.token_url')} />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput label="Client ID" {...form.getInputProps('oauth.client_id')} />
        <SecretField
          label="Client secret"
          form={form}
          field="oauth.client_secret"
          isSaved={saved.oauth.client_secret === MASK}
        />
        <TextInput
          label="OAuth scope"
          placeholder="Optional"
          {...form.getInputProps('oauth.scope')}
        />
        <TextInput
          label="Audience"
          placeholder="Optional"
          {...form.getInputProps('oauth.audience')}
        />
      </SimpleGrid>
    </Stack>
  );
}

function TlsFields({ form, saved }: Props): ReactNode {
  return (
    <Stack gap="sm" pl={{ xs: 32 }}>
      {TLS_PARTS.map(({ part, ...words }) => {
        const isSaved = saved.tls[part] === MASK;
        const isKept = form.values.tls[part] === MASK;
        const action = isKept ? 'Remove' : 'Keep';
        return (
          <div key={part}>
            <SecretField multiline form={form} field={`tls.${part}`} isSaved={isSaved} {...words} />
            {isSaved && (
              <Button
                variant="default"
                size="compact-xs"
                mt={6}
                aria-label={`${action} the saved one: ${words.label.toLowerCase()}`}
                onClick={() => form.setFieldValue(`tls.${part}`, isKept ? '' : MASK)}
              >
                {action} the saved one
              </Button>
            )}
          </div>
        );
      })}
    </Stack>
  );
}

export function AuthenticationFields({
  form,
  saved,
  isNew,
}: Props & { isNew: boolean }): ReactNode {
  const { ed25519 } = useRules();
  return (
    <Panel title="Authentication">
      <Stack>
        {isNew && ed25519 && (
          <Radio.Group
            label="Signature"
            description="Every request is signed. This cannot be changed later."
            {...form.getInputProps('signature')}
          >
            <Group mt="xs">
              <Radio value="hmac" label="Shared secret (HMAC)" />
              <Radio value="ed25519" label="Public key (Ed25519)" />
            </Group>
          </Radio.Group>
        )}
        <HeaderFields form={form} />
        <Checkbox
          label="Use OAuth 2 client credentials"
          description="A token is fetched from your authorization server and sent as a bearer token."
          {...form.getInputProps('usesOauth', { type: 'checkbox' })}
        />
        {form.values.usesOauth && <OauthFields form={form} saved={saved} />}
        <Checkbox
          label="Use mutual TLS or a private authority"
          description="Present a client certificate, trust your own certificate authority, or both."
          {...form.getInputProps('usesTls', { type: 'checkbox' })}
        />
        {form.values.usesTls && <TlsFields form={form} saved={saved} />}
      </Stack>
    </Panel>
  );
}
