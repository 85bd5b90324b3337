import { forEachChild, parse, type SyntaxNode } from "unbash";

export interface SimpleCommand {
  /** The program and its arguments, without their quotes. Empty for a bare assignment. */
  words: string[];
  /** Whether it reads the output of the command before it. */
  piped: boolean;
}

/**
 * Every node of a command line's syntax tree, in source order. A broken line gives what can be read of it,
 * and one nested deeper than the stack, as a model in a loop writes it, gives nothing.
 */
export function syntaxNodes(commandLine: string): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  const visit = (node: SyntaxNode): void => {
    nodes.push(node);
    forEachChild(node, visit);
  };
  try {
    visit(parse(commandLine));
  } catch (error) {
    if (error instanceof RangeError) return [];
    throw error;
  }
  return nodes;
}

/** The simple commands of a command line, in source order, nested ones included. */
export function simpleCommands(commandLine: string): SimpleCommand[] {
  const nodes = syntaxNodes(commandLine);
  const piped = new Set(nodes.flatMap((node) => (node.type === "Pipeline" ? node.commands.slice(1) : [])));
  return nodes
    .filter((node) => node.type === "Command")
    .map((command) => ({
      words: [command.name ?? [], command.args]
        .flat()
        .map((word) => (word.type === "Word" ? word.value : word.text)),
      piped: piped.has(command),
    }));
}
