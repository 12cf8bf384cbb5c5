import { SimpleGrid, Stack, Text } from '@mantine/core';
import { Pencil } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { describeRate } from '../../endpoints/rate';
import { Panel } from '../../ui/panel';
import { ExactTime, Facts, Mono } from '../../ui/values';
import { count } from '../../ui/wording';
import { DialogButton } from '../parts/dialog-button';
import { Metadata } from '../parts/metadata';
import type { Workspace } from '../parts/workspace';
import { useOperator } from '../session/session';
import { MetadataDialog } from './metadata-dialog';
import { CHANGE_WORKSPACE, type EditProps, LimitsDialog, SettingsDialog } from './settings-dialogs';

const onOrOff = (isOn: boolean): string => (isOn ? 'On' : 'Off');

export function Settings({ workspace }: { workspace: Workspace }): ReactNode {
  const { may } = useOperator();
  const { external_id, ingest_limit, rate_limit, metadata } = workspace;
  const edit = (what: string, Editor: ComponentType<EditProps>): ReactNode =>
    may(CHANGE_WORKSPACE) && (
      <DialogButton
        variant="default"
        size="xs"
        icon={Pencil}
        aria-label={`Edit ${what}`}
        dialog={(close) => <Editor workspace={workspace} onClose={close} />}
      >
        Edit
      </DialogButton>
    );
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      <Panel title="Settings" actions={edit('settings', SettingsDialog)}>
        <Facts
          of={{
            Name: workspace.name,
            ID: <Mono>{workspace.id}</Mono>,
            'External ID': external_id !== null && <Mono>{external_id}</Mono>,
            Profile: workspace.profile,
            Webhooks: onOrOff(workspace.webhooks_enabled),
            'Workspace-wide endpoints': onOrOff(workspace.workspace_scope_enabled),
            Created: <ExactTime at={workspace.created_at} />,
            Changed: <ExactTime at={workspace.updated_at} />,
          }}
        />
      </Panel>
      <Stack>
        <Panel title="Limits" actions={edit('limits', LimitsDialog)}>
          <Facts
            of={{
              Publishing: ingest_limit ? `${count(ingest_limit, 'event')} a second` : 'No limit',
              Sending: rate_limit ? describeRate(rate_limit) : 'No limit',
            }}
          />
        </Panel>
        <Panel title="Metadata" actions={edit('metadata', MetadataDialog)}>
          {Object.keys(metadata).length > 0 ? (
            <Metadata of={metadata} />
          ) : (
            <Text c="dimmed">None. It is for your own labels, such as a plan or a region.</Text>
          )}
        </Panel>
      </Stack>
    </SimpleGrid>
  );
}
