import { isExplained } from '@hookjet/text';
import { Accordion, Group, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Attempt } from '../api/types';
import { CodeBlock } from '../ui/code-block';
import { Status } from '../ui/values';
import { dateAndTime, duration, headerLines } from '../ui/wording';
import { explainFailure, resultOf } from './explanations';

/** What came back, and what was sent. */
export function Exchange({ attempt }: { attempt: Attempt }): ReactNode {
  const headers = headerLines(attempt.request_headers);
  const { error_detail: detail } = attempt;
  return (
    <Stack gap="sm">
      {detail && !isExplained(detail) && (
        <CodeBlock captioned label="Technical detail" text={detail} />
      )}
      {attempt.response_excerpt && (
        <CodeBlock captioned label="Start of the reply" text={attempt.response_excerpt} />
      )}
      {headers && <CodeBlock captioned label="Request headers" text={headers} />}
    </Stack>
  );
}

function Summary({ attempt }: { attempt: Attempt }): ReactNode {
  const result = resultOf(attempt);
  return (
    <Group gap="2px 12px">
      <Text fw={550}>Attempt {attempt.number}</Text>
      {result ? (
        <Status tone={attempt.error_code ? 'bad' : 'good'} label={result} />
      ) : (
        <Status tone="info" label="Waiting for an answer" />
      )}
      <Text c="dimmed" size="xs" ml={{ xs: 'auto' }} mr="xs">
        {attempt.duration_ms !== null && `${duration(attempt.duration_ms)} · `}
        {dateAndTime(attempt.started_at)}
      </Text>
    </Group>
  );
}

interface Props {
  readonly attempts: readonly Attempt[];
  /** Otherwise the newest is open, until the reader opens or closes one. */
  readonly startsClosed?: boolean;
}

export function Attempts({ attempts, startsClosed }: Props): ReactNode {
  const [chosen, choose] = useState<string | null | undefined>(startsClosed ? null : undefined);
  if (attempts.length === 0) return <Text c="dimmed">No attempt has been made.</Text>;
  const items = attempts.map((attempt, index) => (
    <Accordion.Item key={index} value={String(index)} bg="transparent">
      <Accordion.Control>
        <Summary attempt={attempt} />
      </Accordion.Control>
      <Accordion.Panel>
        {attempt.error_code && attempt.error_detail && (
          <Text mb="sm">{explainFailure(attempt.error_code, attempt.error_detail).title}.</Text>
        )}
        <Exchange attempt={attempt} />
      </Accordion.Panel>
    </Accordion.Item>
  ));
  return (
    <Accordion
      variant="contained"
      value={chosen === undefined ? String(attempts.length - 1) : chosen}
      onChange={choose}
    >
      {items.toReversed()}
    </Accordion>
  );
}
