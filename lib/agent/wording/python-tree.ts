import { parser } from "@lezer/python";

export type Node = ReturnType<typeof parser.parse>["topNode"];

export const parsePython = (source: string): Node => parser.parse(source).topNode;

const PUNCTUATION = new Set(["(", ")", "[", "]", "{", "}", ",", ":", ".", "Comment"]);

export function operands(node: Node): Node[] {
  const nodes: Node[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (!PUNCTUATION.has(child.name)) nodes.push(child);
  }
  return nodes;
}
