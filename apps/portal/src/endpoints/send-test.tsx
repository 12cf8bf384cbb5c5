import type { Schemas } from '@hookjet/api-types';
import { Button, Stack } from '@mantine/core';
import { Send } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { type Change, useChange } from '../api/change';
import { reword } from '../api/site';
import { Exchange } from '../deliveries/attempts';
import { explainFailure } from '../deliveries/explanations';
import { ChangeNotice } from '../ui/change-notice';
import { Dialog } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { toast, toastError } from '../ui/toast';
import { duration } from '../ui/wording';

type TestResult = Schemas['TestResult'];

export const TEST = 'POST /v1/workspaces/{ws}/endpoints/{id}/test';

function FilterVerdict({ matched }: { matched: boolean }): ReactNode {
  if (matched)
    return <Notice tone="idle" title={reword('Your filter would have let this event through')} />;
  const text = 'A test is sent whatever the filter says. A real event with this data would not be.';
  return (
    <Notice tone="warn" title={reword('Your filter would have held this event back')} text={text} />
  );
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
        <Notice role="alert" tone="good" title={reword(success)} />
      )}
      {attempt.filter_matched !== null && <FilterVerdict matched={attempt.filter_matched} />}
      <Exchange attempt={attempt} />
    </>
  );
}

function showResult(attempt: TestResult): void {
  const { error_code, error_detail } = attempt;
  if (error_code)
    toastError({ message: `The test failed. ${explainFailure(error_code, error_detail).title}.` });
  else toast('The test arrived.');
}

function TestDialog(props: { test: Change; result?: TestResult; onClose: () => void }): ReactNode {
  const { test, result, onClose } = props;
  return (
    <Dialog title="Test event" size="lg" onClose={onClose}>
      <Stack>
        {test.isUnderWay && !result && (
          <Notice role="status" tone="info" title={reword('Waiting for your server…')} />
        )}
        <ChangeNotice change={test} />
        {result && <Answer attempt={result} />}
        <Button ml="auto" onClick={onClose}>
          Done
        </Button>
      </Stack>
    </Dialog>
  );
}

export function SendTest({ endpointId }: { endpointId: string }): ReactNode {
  const [dialog, setDialog] = useState<{ result?: TestResult }>();
  const test = useChange(TEST, {
    path: { id: endpointId },
    subject: 'The test',
    verb: 'sent',
    announce: (result, isShown) => isShown || showResult(result),
    onDone: (result) => setDialog((open) => open && { result }),
  });
  const send = (): void => {
    setDialog({});
    test.submit();
  };
  return (
    <>
      <Button variant="default" leftSection={<Send size={14} />} onClick={send}>
        Send test
      </Button>
      {dialog && (
        <TestDialog test={test} result={dialog.result} onClose={() => setDialog(undefined)} />
      )}
    </>
  );
}
