import { Anchor, Stack, Text, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import classes from './audit.module.css';
import type { ChangeLine } from './change-wording';
import type { Party } from './entry';
import type { Name, Story } from './entry-wording';

interface Props {
  readonly story: Story;
  /** Where something that is named can be seen, if it can. */
  readonly hrefOf: (party: Party) => string | undefined;
}

function Line({ label, from, to, note }: ChangeLine): ReactNode {
  return (
    <li>
      <span className={classes.label}>{label}: </span>
      {from !== undefined && (
        <>
          <VisuallyHidden>from </VisuallyHidden>
          <bdi>{from}</bdi>
          <span className={classes.label} aria-hidden>
            {' → '}
          </span>
          <VisuallyHidden> to </VisuallyHidden>
        </>
      )}
      <bdi>{note ?? to}</bdi>
    </li>
  );
}

export function EntryStory({ story: { sentence, changes, notes }, hrefOf }: Props): ReactNode {
  const name = ({ text, party }: Name, index: number): ReactNode => {
    const href = party && hrefOf(party);
    return (
      <bdi key={index} className={classes.name} title={party && `ID: ${party.id}`}>
        {href ? (
          <Anchor component={Link} href={href} inherit underline="always">
            {text}
          </Anchor>
        ) : (
          text
        )}
      </bdi>
    );
  };
  return (
    <Stack gap={4} className={classes.story}>
      <Text>
        {sentence.map((part, index) => (typeof part === 'string' ? part : name(part, index)))}
      </Text>
      {changes.length > 0 && (
        <ul className={classes.changes}>
          {changes.map((line, index) => (
            <Line key={index} {...line} />
          ))}
        </ul>
      )}
      {notes.length > 0 && (
        <Text c="dimmed" size="xs">
          {notes.join(' ')}
        </Text>
      )}
    </Stack>
  );
}
