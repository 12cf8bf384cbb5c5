import { Anchor, Box, Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { ChevronLeft } from 'lucide-react';
import { createContext, useContext, useEffect, useRef, type ReactNode } from 'react';
import { Link } from 'wouter';
import classes from './ui.module.css';

export const SiteNameContext = createContext('');

/** True inside a `Page`, whose title is the first heading. */
export const HasTitle = createContext(false);

interface Props {
  readonly title: string;
  readonly badge?: ReactNode;
  readonly hint?: ReactNode;
  readonly back?: { readonly href: string; readonly label: ReactNode };
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

export function Page({ title, badge, hint, back, actions, children }: Props): ReactNode {
  useDocumentTitle(`${title} · ${useContext(SiteNameContext)}`);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    // Tells a screen reader where it now is, but takes no focus from a dialog or a page around us.
    if (document.hasFocus() && !document.querySelector('[aria-modal]'))
      heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <Stack>
      <Group justify="space-between" align="flex-end" gap="sm">
        <Box flex="1 1 20rem" miw={0}>
          {back && (
            <Anchor component={Link} href={back.href} c="dimmed" underline="hover">
              <Group component="span" display="inline-flex" gap={2} mb={4} wrap="nowrap">
                <ChevronLeft size={14} />
                {back.label}
              </Group>
            </Anchor>
          )}
          <Group gap="xs">
            <Title ref={heading} tabIndex={-1}>
              {title}
            </Title>
            {badge}
          </Group>
          {hint && (
            <Text c="dimmed" mt={2}>
              {hint}
            </Text>
          )}
        </Box>
        {actions && (
          <Group gap="xs" className={classes.actions}>
            {actions}
          </Group>
        )}
      </Group>
      <HasTitle value>{children}</HasTitle>
    </Stack>
  );
}
