import type { Schemas } from '@hookjet/api-types';
import { Button, Stack } from '@mantine/core';
import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChange } from '../api/hooks';
import { Exchange } from '../deliveries/attempts';
import { explainFailure } from '../deliveries/explanations';
import { Dialog } from '../ui/dialog';
import { ErrorNotice, Notice } from '../ui/notice';
import { duration } from '../ui/wording';

type TestResult = Schemas['TestResult'];

function FilterVerdict({ matched }: { matched: boolean }): ReactNode {
  if (matched) return <Notice tone="idle" title="Your filter would have let this event through" />;
  const text = 'A test is sent whatever the filter says. A real event with this data would not be.';
  return <Notice tone="warn" title="Your filter would have held this event back" text={text} />;
}

function Answer({ attempt }: { attempt: TestResult }): ReactNode {
  const success = `Your server answered ${attempt.response_status} in ${duration(attempt.duration_ms ?? 0)}`;
  return (
    <>
      {attempt.error_code ? (
        <Notice
          role="alert"
          tone="bad"
          {...explainFailure(attempt.error_code, attempt.error_detail)}
        />
      ) : (
        <Notice role="alert" tone="good" title={success} />
      )}
      {attempt.filter_matched !== null && <FilterVerdict matched={attempt.filter_matched} />}
      <Exchange attempt={attempt} />
    </>
  );
}

export function SendTest({ endpointId }: { endpointId: string }): ReactNode {
  const test = useChange((send) =>
    send('POST /v1/workspaces/{ws}/endpoints/{id}/test', { path: { id: endpointId } }),
  );
  return (
    <>
      <Button variant="default" leftSection={<Send size={14} />} onClick={() => test.mutate()}>
        Send test
      </Button>
      {!test.isIdle && (
        <Dialog title="Test event" size="lg" onClose={test.reset}>
          <Stack>
            {test.isPending && (
              <Notice role="status" tone="info" title="Waiting for your server…" />
            )}
            <ErrorNotice title="The test was not sent" error={test.error} />
            {test.data && <Answer attempt={test.data} />}
            <Button ml="auto" onClick={test.reset}>
              Done
            </Button>
          </Stack>
        </Dialog>
      )}
    </>
  );
}
