// ESLint rules on how the files of one app or library import each other.
import { dirname, relative, resolve, sep } from 'node:path';
import ts from 'typescript';

/** The source file that a relative import names. */
function resolveImport(program, from, specifier) {
  if (!specifier.startsWith('.')) return undefined;
  const path = resolve(dirname(from), specifier);
  return program.getSourceFile(`${path}.ts`) ?? program.getSourceFile(`${path}/index.ts`);
}

function importsOf(program, file) {
  return file.statements
    .filter((each) => ts.isImportDeclaration(each) || ts.isExportDeclaration(each))
    .map((each) => resolveImport(program, file.fileName, each.moduleSpecifier?.text ?? ''))
    .filter(Boolean);
}

/** The chain of imports that leads from `file` to the file named `goal`, if there is one. */
function findChain(program, file, goal, visited = new Set()) {
  if (file.fileName === goal) return [goal];
  if (visited.has(file)) return undefined;
  visited.add(file);
  for (const next of importsOf(program, file)) {
    const chain = findChain(program, next, goal, visited);
    if (chain) return [file.fileName, ...chain];
  }
}

/** `check` returns what is wrong with importing `target`, if anything. */
const importRule = (check) => ({
  meta: { type: 'problem', schema: false },
  create: (context) => ({
    'ImportDeclaration, ExportAllDeclaration, ExportNamedDeclaration[source]'(node) {
      const { program } = context.sourceCode.parserServices;
      const target = resolveImport(program, context.filename, node.source.value);
      const message = target && check(context, target, program);
      if (message) context.report({ node, message });
    },
  }),
});

export const rules = {
  'no-cycle': importRule(({ filename }, target, program) => {
    const chain = findChain(program, target, filename);
    const names = chain?.map((name) => relative(dirname(filename), name));
    return names && `These imports go round in a circle: ${names.join(' > ')}`;
  }),

  /** A folder of `root` may import those listed before it. The files in `root` may import any. */
  'folder-order': importRule(({ filename, options: [{ root, folders }] }, target) => {
    const [from, to] = [filename, target.fileName].map((name) => relative(root, name).split(sep));
    if (from.length === 1 || from[0] === to[0]) return undefined;
    const before = folders.slice(0, Math.max(0, folders.indexOf(from[0])));
    if (before.includes(to[0])) return undefined;
    return `${from[0]}/ may import only the folders listed before it in eslint.config.mjs, and not ${to[0]}.`;
  }),
};
