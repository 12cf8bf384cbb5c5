import type { Profile } from '@hookjet/profiles';
import type { Settings } from '@hookjet/settings';

export interface BrandingView {
  name: string;
  logo_url: string | null;
  color: string;
}

export interface SessionView {
  workspace: { id: string; name: string };
  user: { id: string; name: string; admin: boolean };
  read_only: boolean;
  branding: BrandingView;
  rules: Record<string, unknown>;
}

export function brandingOf(settings: Settings): BrandingView {
  const { portalName, portalLogoUrl, portalColor } = settings;
  return { name: portalName, logo_url: portalLogoUrl ?? null, color: portalColor };
}

/** The parts of a profile that change what the page offers or says. */
export function rulesOf(profile: Profile): SessionView['rules'] {
  const { endpoints, retry } = profile;
  return {
    admins_only: endpoints.adminsOnly,
    default_scope: endpoints.defaultScope,
    require_name: endpoints.requireName,
    max_name_length: endpoints.maxNameLength,
    require_event_types: endpoints.requireEventTypes,
    https_only: profile.url.httpsOnly,
    verify_url: profile.verifyUrlTimeout !== null,
    rate_limit: profile.rateLimit,
    reveal_secret: profile.revealSecret,
    rotation_overlap_ms: profile.rotationOverlap,
    timeout_ms: profile.answerTimeout ?? profile.timeout,
    retry_delays_ms: retry.delays,
    retry_repeats_last: retry.repeatLast,
    give_up_after_ms: retry.giveUpAfter,
    log_retention_ms: profile.logRetention,
  };
}
