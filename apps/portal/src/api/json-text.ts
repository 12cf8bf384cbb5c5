import { indentJson } from '@hookjet/text';
import { findNodeAtLocation, type JSONPath, parseTree } from 'jsonc-parser';

/** Finds objects in JSON, and gives them as indented text, whose numbers are as they were written. */
export function objectsIn(json: string): (path: JSONPath) => string | undefined {
  const root = parseTree(json);
  return (path) => {
    const node = root && findNodeAtLocation(root, path);
    if (node?.type !== 'object') return undefined;
    return indentJson(json.slice(node.offset, node.offset + node.length));
  };
}
