import {
  createTheme,
  darken,
  lighten,
  type CSSVariablesResolver,
  type MantineColorsTuple,
  type MantineThemeOverride,
} from '@mantine/core';

const NEUTRAL = '#52525b';
/** Above this luminance black text has more contrast than white. */
const BLACK_TEXT_FROM = 0.179;

/** Ten shades around the provider's colour, which is used unchanged as number 6. */
function shadesOf(color: string): MantineColorsTuple {
  const light = (amount: number): string => lighten(color, amount);
  const dark = (amount: number): string => darken(color, amount);
  // prettier-ignore
  return [
    light(0.92), light(0.8), light(0.65), light(0.5), light(0.35), light(0.15),
    color, dark(0.1), dark(0.2), dark(0.35),
  ];
}

const closable = { closeButtonProps: { 'aria-label': 'Close' } };
/** A dialog's header would pass for a second banner of the page. */
const noLandmark = { defaultProps: { role: 'none' } };
const overlaid = {
  defaultProps: { ...closable, overlayProps: { bg: 'var(--scrim)' } },
  styles: { title: { fontWeight: 620 }, content: { border: '1px solid var(--line)' } },
};

export function themeFor(color: string = NEUTRAL): MantineThemeOverride {
  return createTheme({
    // prettier-ignore
    colors: {
      brand: shadesOf(color),
      danger: shadesOf('#c62828'),
      dark: [
        '#ececef', '#c4c4cc', '#a1a1ab', '#8b8b96', '#3a3a42',
        '#2b2b31', '#212126', '#19191d', '#131316', '#0e0e10',
      ],
    },
    primaryColor: 'brand',
    primaryShade: 6,
    autoContrast: true,
    luminanceThreshold: BLACK_TEXT_FROM,
    respectReducedMotion: true,
    cursorType: 'pointer',
    defaultRadius: 'md',
    fontFamily: 'Inter, system-ui, sans-serif',
    fontSizes: { xs: '0.78125rem' },
    headings: {
      fontWeight: '620',
      sizes: {
        h1: { fontSize: '1.375rem', lineHeight: '1.3' },
        h2: { fontSize: '0.9375rem', lineHeight: '1.4' },
        h3: { fontSize: '0.875rem', lineHeight: '1.4' },
      },
    },
    components: {
      Text: { defaultProps: { size: 'sm' } },
      Anchor: { defaultProps: { size: 'sm', underline: 'always' } },
      // With the default radius it would pass for a radio button.
      Checkbox: { defaultProps: { radius: 'sm' } },
      // It stays in its button's landmark, and no panel clips it.
      Menu: { defaultProps: { withinPortal: false, floatingStrategy: 'fixed' } },
      ModalHeader: noLandmark,
      DrawerHeader: noLandmark,
      Modal: overlaid,
      Drawer: overlaid,
      Notification: { defaultProps: closable },
    },
  });
}

/** Points the component library at palette.css, whose colours have enough contrast. */
export const paletteVariables: CSSVariablesResolver = () => {
  const colors = {
    '--mantine-color-text': 'var(--text)',
    '--mantine-color-anchor': 'var(--text)',
    '--mantine-color-dimmed': 'var(--muted)',
    '--mantine-color-error': 'var(--bad)',
    '--mantine-color-placeholder': 'var(--faint)',
  };
  return { variables: {}, light: colors, dark: colors };
};
