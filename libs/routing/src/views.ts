import type { EndpointSnapshot, WorkspaceSnapshot } from '@hookjet/directory';
import { mergeObjects, surround, surroundingsOf, wrappingOf } from '@hookjet/payload';
import { compileFilter, type Filter, parseFilterData } from '@hookjet/policy';
import { messageIdFor } from '@hookjet/profiles';
import { type AcceptedEvent, type KeptBody, RECIPIENTS_ONLY } from '@hookjet/records';
import type { Match } from './subscriptions';

export interface Rendered {
  readonly body: Buffer;
  /** What history has of the body. */
  readonly kept: KeptBody;
}

/** An event as some endpoints receive it. */
export interface View {
  readonly bodyKey: string;
  readonly messageId?: string;
  render(): Rendered;
  /** It yields after each stretch of work. */
  passes(endpoint: EndpointSnapshot, filter: string): Generator<void, boolean>;
}

/** Room in a message for the head of a pack with one delivery. */
const PACK_HEAD_BYTES = 4096;

export const fitsInPack = (body: Buffer, maxMessageBytes: number): boolean =>
  body.length <= maxMessageBytes - PACK_HEAD_BYTES;

const filters = new WeakMap<EndpointSnapshot, Filter>();

function filterOf(endpoint: EndpointSnapshot, text: string): Filter {
  let filter = filters.get(endpoint);
  if (!filter) filters.set(endpoint, (filter = compileFilter(text)));
  return filter;
}

/** Renders each distinct body of one event once. */
export class Views {
  private readonly shared = new Map<string, View>();
  /** Only the latest of a single recipient's views is kept: there may be thousands, each large. */
  private personal?: View;

  constructor(
    private readonly event: AcceptedEvent,
    private readonly workspace: WorkspaceSnapshot,
    private readonly isCollapsed = false,
  ) {}

  for(match: Match): View {
    const { endpoint, recipient } = match;
    const messageId = messageIdFor(endpoint.profile, this.event.head.id, recipient?.userId ?? null);
    const format =
      endpoint.profile.name === this.workspace.profile.name ? '' : endpoint.profile.name;
    const user = this.event.head.audience === 'recipients' ? RECIPIENTS_ONLY : 'u';
    if (recipient && (recipient.data ?? messageId)) {
      const bodyKey = `${user}${format}:${recipient.userId}`;
      if (this.personal?.bodyKey !== bodyKey) this.personal = this.make(match, bodyKey, messageId);
      return this.personal;
    }
    const bodyKey = `${recipient ? user : 'w'}${format}`;
    let view = this.shared.get(bodyKey);
    if (!view) this.shared.set(bodyKey, (view = this.make(match, bodyKey, messageId)));
    return view;
  }

  private make(match: Match, bodyKey: string, messageId?: string): View {
    const { event } = this;
    const addition = match.recipient ? match.recipient.data : event.workspaceData;
    let rendered: Rendered | undefined;
    let data: unknown;
    let verdicts: Map<string, boolean> | undefined;
    return {
      bodyKey,
      messageId,
      render: () => (rendered ??= this.render(match, addition, messageId)),
      *passes(each, filter): Generator<void, boolean> {
        let verdict = (verdicts ??= new Map<string, boolean>()).get(filter);
        if (verdict !== undefined) return verdict;
        data ??= parseFilterData(mergeObjects(event.data, addition).toString());
        verdicts.set(filter, (verdict = yield* filterOf(each, filter)(data)));
        return verdict;
      },
    };
  }

  private render({ endpoint, recipient }: Match, addition?: Buffer, messageId?: string): Rendered {
    const { event, workspace } = this;
    const { profile, scope } = endpoint;
    const surroundings = surroundingsOf({ profile, event, workspace, scope, addition, messageId });
    const body = surround(event.data, surroundings);
    // One that was set aside may come again long after the log has let its content go.
    if (event.head.again ?? event.head.fromFirstFormat) return { body, kept: body };
    const owner = recipient ? (this.isCollapsed ? undefined : recipient) : 'workspace';
    return { body, kept: wrappingOf(surroundings, owner) };
  }
}
