import type { Profile } from '@hookjet/profiles';
import { ApiProperty } from '@nestjs/swagger';
import { Flag, Whole } from '../http';

const nullable = true;

export const ScopeList = (): PropertyDecorator =>
  ApiProperty({ enum: ['workspace', 'user'], isArray: true });

/** The parts of a profile that change what the page offers or says. */
export class PortalRules {
  @Flag() admins_only!: boolean;
  @ScopeList() scopes!: readonly string[];
  @Flag() patterns!: boolean;
  @Flag() ed25519!: boolean;
  @Flag() require_name!: boolean;
  @ScopeList() require_event_types!: readonly string[];
  @Flag() https_only!: boolean;
  @Flag() verify_url!: boolean;
  @ApiProperty({ type: 'number', nullable }) rate_limit!: number | null;
  @Whole({ nullable }) max_rate_limit!: number | null;
  @Flag() reveal_secret!: boolean;
  @Whole() rotation_overlap_ms!: number;
  @Whole() timeout_ms!: number;
  @ApiProperty({ type: 'integer', isArray: true }) retry_delays_ms!: readonly number[];
  @Flag() retry_repeats_last!: boolean;
  @Whole({ nullable }) give_up_after_ms!: number | null;
  @Whole() log_retention_ms!: number;
}

export function rulesOf(profile: Profile): PortalRules {
  const { endpoints, retry, portal } = profile;
  return {
    admins_only: endpoints.adminsOnly,
    scopes: endpoints.scopes,
    patterns: portal.patterns,
    ed25519: portal.ed25519,
    require_name: endpoints.requireName,
    require_event_types: endpoints.requireEventTypes,
    https_only: profile.url.httpsOnly,
    verify_url: profile.verifyUrlTimeout !== null,
    rate_limit: profile.rateLimit,
    max_rate_limit: portal.maxRateLimit,
    reveal_secret: profile.revealSecret,
    rotation_overlap_ms: profile.rotationOverlap,
    timeout_ms: profile.answerTimeout ?? profile.timeout,
    retry_delays_ms: retry.delays,
    retry_repeats_last: retry.repeatLast,
    give_up_after_ms: retry.giveUpAfter,
    log_retention_ms: profile.logRetention,
  };
}
