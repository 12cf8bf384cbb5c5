import type { Profile } from '@hookjet/profiles';
import type { Settings } from '@hookjet/settings';
import { ApiProperty } from '@nestjs/swagger';
import { Choice, Flag, Nested, Text, Whole } from '../http';

const nullable = true;
const SCOPES = ['workspace', 'user'];

export class BrandingView {
  @Text() name!: string;
  @Text({ nullable }) logo_url!: string | null;
  @Text({ example: '#4f46e5' }) color!: string;
}

class SessionWorkspace {
  @Text() id!: string;
  @Text() name!: string;
}

class SessionUser {
  @Text() id!: string;
  @Text() name!: string;
  @Flag() admin!: boolean;
}

/** The parts of a profile that change what the page offers or says. */
class PortalRules {
  @Flag() admins_only!: boolean;
  @Choice(SCOPES) default_scope!: string;
  @Flag() require_name!: boolean;
  @Whole() max_name_length!: number;
  @ApiProperty({ enum: SCOPES, isArray: true }) require_event_types!: readonly string[];
  @Flag() https_only!: boolean;
  @Flag() verify_url!: boolean;
  @Whole({ nullable }) rate_limit!: number | null;
  @Flag() reveal_secret!: boolean;
  @Whole() rotation_overlap_ms!: number;
  @Whole() timeout_ms!: number;
  @ApiProperty({ type: 'integer', isArray: true }) retry_delays_ms!: readonly number[];
  @Flag() retry_repeats_last!: boolean;
  @Whole({ nullable }) give_up_after_ms!: number | null;
  @Whole() log_retention_ms!: number;
}

export class SessionView {
  @Nested(SessionWorkspace) workspace!: SessionWorkspace;
  @Nested(SessionUser) user!: SessionUser;
  @Flag() read_only!: boolean;
  @Nested(BrandingView) branding!: BrandingView;
  @Nested(PortalRules) rules!: PortalRules;
}

export function brandingOf(settings: Settings): BrandingView {
  const { portalName, portalLogoUrl, portalColor } = settings;
  return { name: portalName, logo_url: portalLogoUrl ?? null, color: portalColor };
}

export function rulesOf(profile: Profile): PortalRules {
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
