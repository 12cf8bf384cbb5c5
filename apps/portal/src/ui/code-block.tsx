import { indentJson } from '@hookjet/text';
import { ActionIcon, Text } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { Check, Copy as CopyIcon } from 'lucide-react';
import { Highlight } from 'prism-react-renderer';
import { useEffect, useMemo, type ReactNode } from 'react';
import classes from './code-block.module.css';
import { toastError } from './toast';

/** Longer text is shown as it is: indenting and colouring it would stall the page. */
const MAX_STYLED_LENGTH = 50_000;
const UNSTYLED = { plain: {}, styles: [] };

function Copy({ text, what }: { text: string; what: string }): ReactNode {
  const { copy, copied, error } = useClipboard();
  useEffect(() => {
    if (!error) return;
    const message = 'The browser does not allow copying here. Select the text and copy it.';
    toastError({ message });
  }, [error]);
  return (
    <ActionIcon
      variant="default"
      aria-label={copied ? 'Copied' : `Copy ${what}`}
      onClick={() => copy(text)}
    >
      {copied ? <Check size={14} /> : <CopyIcon size={14} />}
    </ActionIcon>
  );
}

interface Props {
  readonly label: string;
  /** Show the label, as well as giving it to screen readers. */
  readonly captioned?: boolean;
  readonly text: string;
  readonly language?: 'json' | 'javascript' | 'python';
  /** Show all of it, with no scrolling inside. */
  readonly tall?: boolean;
}

function styled(text: string, language: Props['language']): ReactNode {
  if (!language || text.length > MAX_STYLED_LENGTH) return text;
  return (
    <Highlight
      code={language === 'json' ? indentJson(text) : text}
      language={language}
      theme={UNSTYLED}
    >
      {({ tokens, getTokenProps }) => (
        <>
          {tokens.map((line, row) => (
            <div key={row}>
              {line.map((token, column) => (
                <span key={column} {...getTokenProps({ token })} />
              ))}
            </div>
          ))}
        </>
      )}
    </Highlight>
  );
}

/** Text from anywhere, always shown as text. The button copies it exactly as given. */
export function CodeBlock({ label, captioned, text, language, tall }: Props): ReactNode {
  const content = useMemo(() => styled(text.trimEnd(), language), [text, language]);
  return (
    <div>
      {captioned && (
        <Text c="dimmed" size="xs" mb={4}>
          {label}
        </Text>
      )}
      <div className={classes.block}>
        <pre tabIndex={0} role="group" aria-label={label} data-tall={tall}>
          {content}
        </pre>
        <Copy text={text} what={label.toLowerCase()} />
      </div>
    </div>
  );
}
