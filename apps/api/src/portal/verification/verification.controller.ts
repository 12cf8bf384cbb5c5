import { Directory } from '@hookjet/directory';
import { fillTemplate, type Template } from '@hookjet/profiles';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller, profileNamed } from '../../access';
import { EndpointFinder } from '../../management';
import { Answers, Choice, Id, Operation, Problem, Text, TextMap } from '../../http';
import { nodeCode } from './node-code';
import { pythonCode } from './python-code';
import { recipeFor } from './recipe';

const ALGORITHMS = ['hmac', 'ed25519'];

class VerificationQuery {
  @Id({ optional: true, description: "For this endpoint's own profile and algorithm" })
  endpoint_id?: string;

  @Choice(ALGORITHMS, { optional: true, description: 'Without an endpoint; `hmac` by default' })
  signature?: string;
}

class VerificationView {
  @Choice(ALGORITHMS) signature!: string;
  @TextMap({ description: 'What each request carries' }) headers!: Record<string, string>;
  @Text({ example: '{id}.{timestamp}.{body}' }) signed_content!: string;
  @Text({ description: 'An ES module that exports `verifyWebhook`' }) node!: string;
  @Text({ description: 'A module that defines `verify_webhook`' }) python!: string;
}

const written = (template: Template<string>): string =>
  fillTemplate(template, (name) => `{${name}}`);

@ApiTags('Portal')
@Access('member', { needs: 'read' })
@Controller('v1/workspaces/:ws/verification-code')
export class VerificationController {
  constructor(
    private readonly endpoints: EndpointFinder,
    private readonly directory: Directory,
  ) {}

  @Get()
  @Operation('Verification_read', "Code that verifies this workspace's signatures")
  @Answers(200, VerificationView)
  async read(
    @CurrentCaller() caller: Caller,
    @Query() query: VerificationQuery,
  ): Promise<VerificationView> {
    const endpoint = query.endpoint_id
      ? await this.endpoints.visible(caller, query.endpoint_id)
      : null;
    const profile = endpoint?.profile
      ? profileNamed(this.directory.profiles, endpoint.profile)
      : caller.profile;
    const signature = endpoint?.signature ?? query.signature ?? 'hmac';
    if ((query.signature ?? signature) !== signature) {
      throw Problem.field('signature', `differs from the endpoint's, which is ${signature}`);
    }
    const recipe = recipeFor(profile, signature === 'ed25519');
    if (!recipe) {
      const detail = 'No code can be written: the profile signs a value that no header carries';
      throw new Problem(409, 'SIGNED_VALUE_NOT_SENT', detail);
    }
    return {
      signature,
      headers: Object.fromEntries(profile.headers.map(([name, value]) => [name, written(value)])),
      signed_content: `${written(recipe.before)}{body}${written(recipe.after)}`,
      node: nodeCode(recipe),
      python: pythonCode(recipe),
    };
  }
}
