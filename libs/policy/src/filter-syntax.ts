import { compile } from '@jmespath-community/jmespath';
import { ExactNumbers } from './filter-data';

export type Node = ReturnType<typeof compile>;
/** A node with two sides, such as `a && b` or `a[*].b`. */
export type Pair = Extract<Node, { left: Node; right: Node }>;
export type NodeOf<Type extends Node['type']> = Node & { readonly type: Type };

/** A text, a quoted name or a literal, whole. */
export const QUOTED = /('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`)/gs;

/** The node's member that a path comes through, for the nodes that continue one. */
const PATH_FROM: Partial<Record<Node['type'], 'left' | 'child'>> = {
  Subexpression: 'left',
  IndexExpression: 'left',
  Projection: 'left',
  ValueProjection: 'left',
  FilterProjection: 'left',
  Flatten: 'child',
};

/** Where a path starts: `a` in `a.b[0]`. */
export function startOf(node: Node): Node {
  const from = PATH_FROM[node.type];
  return from ? startOf((node as unknown as Record<typeof from, Node>)[from]) : node;
}

export function childrenOf(node: Node): Node[] {
  if (node.type === 'Literal') return [];
  return Object.values(node)
    .flat()
    .filter((member): member is Node => typeof member === 'object' && member !== null);
}

/** JMESPath reads `!a.b` as `(!a).b`, which is always null. Everyone else reads `!(a.b)`. */
function negatingWholePath(node: Node): Node {
  const from = PATH_FROM[node.type];
  const inner = from && (node as unknown as Record<typeof from, Node>)[from];
  if (!from || inner?.type !== 'NotExpression') return node;
  return { type: 'NotExpression', child: negatingWholePath({ ...node, [from]: inner.child }) };
}

function refined(node: Node, numbers: ExactNumbers): Node {
  if (node.type === 'Literal')
    return { ...node, value: numbers.unmarked(node.value) as typeof node.value };
  const refine = (member: unknown): unknown => {
    if (Array.isArray(member)) return member.map(refine);
    return typeof member === 'object' && member !== null
      ? refined(member as Node, numbers)
      : member;
  };
  const members = Object.entries(node).map(([name, member]) => [name, refine(member)]);
  const copy = negatingWholePath(Object.fromEntries(members) as Node);
  if (copy.type !== 'MultiSelectList') return copy;
  const values = copy.children.flatMap((item) => (item.type === 'Literal' ? [item.value] : []));
  return values.length === copy.children.length ? { type: 'Literal', value: values } : copy;
}

/** The library's tree, with exact numbers in its literals, and `['a', 'b']` as one literal. */
export function parseFilter(text: string): Node {
  const numbers = new ExactNumbers();
  const exact = text.replace(QUOTED, (quoted) =>
    quoted.startsWith('`') ? numbers.marked(quoted) : quoted,
  );
  return refined(compile(exact), numbers);
}

/** What other languages write, and what JMESPath has for it. None is applied inside quotes. */
const HABITS: [RegExp, string][] = [
  [/(?<![=!<>])(?:=|===)(?![=<>])/g, '=='],
  [/!==|<>/g, '!='],
  [/=>/g, '>='],
  [/=</g, '<='],
  [/(?<=^|\s|\))(?:and|&)(?=\s|\()/gi, '&&'],
  [/(?<=^|\s|\))or(?=\s|\()/gi, '||'],
  [/\bis\s+not\b/gi, '!='],
  [/(?<=\s)is(?=\s)/gi, '=='],
  [/\bnot\b\s*/gi, '!'],
  [/\$\./g, ''],
  [/(?<=[a-z_]\w*|\])\.(\d+)\b/gi, '[$1]'],
  [/(?<![\w'-])[a-z_]\w*(?:-\w+)+/gi, '"$&"'],
  [/(?<=[=<>,]\s*)\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-][\d:]+)?)?/g, "'$&'"],
  [
    /(?<=[=<>,]\s*)-?\d+(?:\.\d+)?(?![\w'])|(?<=(?:^|[(&|?])\s*)-?\d+(?:\.\d+)?(?=\s*[=!<>])/g,
    '`$&`',
  ],
  [/(?<=[=,]\s*)(?:true|false|null)\b/g, '`$&`'],
];

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function requoted(quoted: string): string {
  const inner = quoted.slice(1, -1).trim();
  if (!quoted.startsWith('`') || isJson(inner)) return quoted;
  if (/^(true|false|null)$/i.test(inner)) return quoted.toLowerCase();
  return /^['[]/.test(inner) ? inner : `'${inner}'`;
}

/** The filter that a text which is not valid was likely meant to be. The caller checks it. */
export function respelt(text: string): string {
  return text
    .replace(/[‘’“”]/g, "'")
    .split(QUOTED)
    .map((piece, index) =>
      index % 2 === 1
        ? requoted(piece)
        : HABITS.reduce(
            (plain, [habit, form]) => plain.replace(habit, form),
            piece.replace(/\s/g, ' '),
          ),
    )
    .join('')
    .replace(/([\w.]+) +(!?) *in +[[(](.*?)[\])]/gi, '$2contains([$3], $1)')
    .replace(/('[^']*') +(!?) *in +([\w.]+)/gi, '$2contains($3, $1)')
    .replace(/([\w.]+) +contains +('[^']*')/gi, 'contains($1, $2)');
}
