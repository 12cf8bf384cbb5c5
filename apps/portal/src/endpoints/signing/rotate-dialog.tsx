import { Checkbox } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useChange } from '../../api/change';
import { useRules, type Versioned } from '../../api/hooks';
import type { Endpoint } from '../../api/types';
import { Confirm } from '../../ui/dialog';
import { duration } from '../../ui/wording';
import { useNewKeys } from './new-key';
import { SigningSecrets } from './signing-secrets';

interface Props {
  readonly endpoint: Versioned<Endpoint>;
  readonly noun: string;
  readonly onClose: () => void;
}

export function RotateDialog({ endpoint, noun, onClose }: Props): ReactNode {
  const rules = useRules();
  const keys = useNewKeys();
  const [revoke, setRevoke] = useState(false);
  const rotate = useChange('POST /v1/workspaces/{ws}/endpoints/{id}/rotate-secret', {
    path: { id: endpoint.id },
    version: endpoint.version,
    subject: `The ${noun}`,
    verb: 'rotated',
    announce: (key) => keys.show(`Your new ${noun}`, endpoint, key),
    recheck: async (key) =>
      (await keys.standingOf(endpoint, key)) === 'current' ? key : undefined,
    onDone: onClose,
  });
  const overlap = revoke ? 0 : rules.rotation_overlap_ms;
  const present =
    overlap > 0
      ? `The present one signs beside it for ${duration(overlap)}: update your server in that time.`
      : 'The present one stops at once, so your server will refuse requests until you update it.';
  return (
    <Confirm
      title={`Rotate the ${noun}?`}
      text={`A new ${noun} signs from now on. ${present}`}
      action="Rotate"
      change={rotate}
      onConfirm={() => rotate.submit({ overlap: revoke ? '0s' : undefined })}
      onClose={onClose}
    >
      <SigningSecrets endpointId={endpoint.id} noun={noun} />
      {rules.rotation_overlap_ms > 0 && (
        <Checkbox
          label={`Revoke every old ${noun} now, and the present one, as after a leak`}
          checked={revoke}
          onChange={({ target }) => setRevoke(target.checked)}
        />
      )}
    </Confirm>
  );
}
