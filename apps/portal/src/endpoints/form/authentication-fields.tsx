import { Checkbox, Group, Radio, SimpleGrid, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Panel } from '../../ui/panel';
import type { DraftForm } from './draft';
import { HeaderFields } from './header-fields';
import { SecretField } from './secret-field';

const CERTIFICATE = '-----BEGIN CERTIFICATE-----';

function OauthFields({ form }: { form: DraftForm }): ReactNode {
  return (
    <Stack gap="sm" pl={{ xs: 32 }}>
      <TextInput label="Token URL" type="url" {...form.getInputProps('oauth.token_url')} />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput label="Client ID" {...form.getInputProps('oauth.client_id')} />
        <SecretField label="Client secret" form={form} field="oauth.client_secret" />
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

function TlsFields({ form }: { form: DraftForm }): ReactNode {
  const pem = { form, multiline: true };
  return (
    <Stack gap="sm" pl={{ xs: 32 }}>
      <SecretField {...pem} field="tls.cert" label="Client certificate" placeholder={CERTIFICATE} />
      <SecretField {...pem} field="tls.key" label="Private key" placeholder="Unencrypted, in PEM" />
      <SecretField
        {...pem}
        field="tls.ca"
        label="Your server’s authority"
        placeholder="Only if it is a private one"
      />
    </Stack>
  );
}

export function AuthenticationFields({
  form,
  isNew,
}: {
  form: DraftForm;
  isNew: boolean;
}): ReactNode {
  return (
    <Panel title="Authentication">
      <Stack>
        {isNew && (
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
        {form.values.usesOauth && <OauthFields form={form} />}
        <Checkbox
          label="Use mutual TLS or a private authority"
          description="Present a client certificate, trust your own certificate authority, or both."
          {...form.getInputProps('usesTls', { type: 'checkbox' })}
        />
        {form.values.usesTls && <TlsFields form={form} />}
      </Stack>
    </Panel>
  );
}
