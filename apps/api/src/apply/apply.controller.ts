import { parseProfile, type ProfileDocument } from '@hookjet/profiles';
import { Body, Controller, Post, RawBody } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { Access, type Actor, CurrentActor, requireRight } from '../access';
import { AddRouteConfig, Answers, isObject, Operation, Problem, readInput } from '../http';
import { Applier } from './applier';
import { ApplyReport, ApplyRequest } from './apply-fields';

/** From the body's own text, so that their numbers stay as they were written. */
function documentsIn(bytes: Buffer): Map<string, ProfileDocument> {
  const json = new TextDecoder().decode(bytes);
  const members = findNodeAtLocation(parseTree(json) as Node, ['profiles'])?.children ?? [];
  return new Map(
    members.map(({ children }) => {
      const [key, { type, offset, length }] = children as [Node, Node];
      const name = key.value as string;
      if (type !== 'object') throw Problem.field(`profiles.${name}`, 'must be an object');
      return [name, parseProfile(json.slice(offset, offset + length))];
    }),
  );
}

@ApiTags('Operations')
@Access('operator', { needs: 'provision' })
@Controller('v1/apply')
export class ApplyController {
  constructor(private readonly applier: Applier) {}

  @Post()
  @AddRouteConfig({ bulk: true })
  @Operation('Apply_run', 'Make profiles, sources, workspaces and users as the body has them')
  @ApiBody({ type: ApplyRequest })
  @Answers(200, ApplyReport)
  async run(
    @CurrentActor() actor: Actor,
    @Body() body: unknown,
    @RawBody() bytes: Buffer,
  ): Promise<ApplyReport> {
    // Profiles have checks of their own, and are too large for those of other input.
    const hasProfiles =
      isObject(body) && isObject(body.profiles) && Object.keys(body.profiles).length > 0;
    const request = await readInput(ApplyRequest, hasProfiles ? { ...body, profiles: {} } : body);
    if (hasProfiles || request.sources?.length)
      requireRight(actor, 'administer', 'Applying profiles or sources');
    return this.applier.run(actor, request, hasProfiles ? documentsIn(bytes) : new Map());
  }
}
