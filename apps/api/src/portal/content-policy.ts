import type { Settings } from '@hookjet/settings';

/** Nothing runs or loads but the portal's own files and the logo. */
export function contentPolicy(
  { portalLogoUrl, portalOrigins }: Pick<Settings, 'portalLogoUrl' | 'portalOrigins'>,
  nonce: string,
): string {
  const logoOrigin = portalLogoUrl ? [new URL(portalLogoUrl).origin] : [];
  const directives = {
    'default-src': ["'none'"],
    'script-src': ["'self'"],
    // The component library writes its theme into style elements.
    'style-src': ["'self'", `'nonce-${nonce}'`],
    'img-src': ["'self'", 'data:', ...logoOrigin],
    'connect-src': ["'self'"],
    'base-uri': ["'none'"],
    'form-action': ["'none'"],
    'frame-ancestors': portalOrigins.length > 0 ? portalOrigins : ["'none'"],
  };
  return Object.entries(directives)
    .map(([name, sources]) => [name, ...sources].join(' '))
    .join('; ');
}
