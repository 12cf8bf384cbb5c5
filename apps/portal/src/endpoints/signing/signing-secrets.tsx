import type { AnswerOf } from '@hookjet/api-types';
import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useChange } from '../../api/change';
import { LIVE_MS, useRead } from '../../api/hooks';
import { ChangeButton } from '../../ui/change-button';
import { ChangeNotice } from '../../ui/change-notice';
import { Loaded } from '../../ui/loaded';
import { dateAndTime } from '../../ui/wording';

const LIST = 'GET /v1/workspaces/{ws}/endpoints/{id}/secrets';

interface Props {
  readonly endpointId: string;
  readonly noun: string;
}

function Secret(props: Props & { secret: AnswerOf<typeof LIST>['data'][number] }): ReactNode {
  const { endpointId, noun, secret } = props;
  const { id, current, ending, expires_at } = secret;
  const name = `${current ? 'present' : 'old'} ${noun}${ending ? ` ending in ${ending}` : ''}`;
  const revoke = useChange('DELETE /v1/workspaces/{ws}/endpoints/{id}/secrets/{secret}', {
    path: { id: endpointId, secret: id },
    subject: `The ${name}`,
    verb: 'revoked',
  });
  return (
    <Stack component="li" gap="xs">
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <div>
          <Text fw={550}>The {name}</Text>
          <Text c="dimmed" size="xs">
            {expires_at ? `Signs until ${dateAndTime(expires_at)}` : 'Signs until it is rotated'}
          </Text>
        </div>
        {!current && (
          <ChangeButton
            change={revoke}
            aria-label={`Revoke now: the ${name}`}
            variant="default"
            size="xs"
            flex="none"
          >
            Revoke now
          </ChangeButton>
        )}
      </Group>
      <ChangeNotice change={revoke} />
    </Stack>
  );
}

/** Every secret that signs an endpoint's requests. */
export function SigningSecrets({ endpointId, noun }: Props): ReactNode {
  const secrets = useRead(LIST, { path: { id: endpointId } }, { refreshMs: LIVE_MS });
  return (
    <Loaded query={secrets}>
      {({ data }) => (
        <Stack
          component="ul"
          aria-label="Signing now"
          gap="xs"
          m={0}
          p="sm"
          bg="var(--inset)"
          bdrs="md"
        >
          {data.map((secret) => (
            <Secret key={secret.id} endpointId={endpointId} noun={noun} secret={secret} />
          ))}
        </Stack>
      )}
    </Loaded>
  );
}
