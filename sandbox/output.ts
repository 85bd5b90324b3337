import type { CommandResult } from "./types";

/** A command that writes more is stopped: it is endless, and the agent sees only the start. */
export const MAX_OUTPUT_BYTES = 64 * 2 ** 20;

/** The exit status of a process that was killed. */
export const KILLED = 137;

export type Output = Pick<CommandResult, "output" | "totalChars">;

/** The first `maxChars` code points of a text, and how many it has. */
export function cutText(text: string, maxChars: number): Output {
  const totalChars = text.replace(/[\u{10000}-\u{10FFFF}]/gu, " ").length;
  if (totalChars === text.length) return { output: text.slice(0, maxChars), totalChars };
  const output = Array.from(text.slice(0, 2 * maxChars))
    .slice(0, maxChars)
    .join("");
  return { output, totalChars };
}

/** Keeps the start of a byte stream as text, and only counts the rest. */
export class OutputCollector implements Output {
  output = "";
  totalChars = 0;
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  constructor(private readonly maxChars: number) {}

  add(bytes: Uint8Array, { last }: { last: boolean }): void {
    const room = Math.max(0, this.maxChars - this.totalChars);
    const part = cutText(this.decoder.decode(bytes, { stream: !last }), room);
    this.output += part.output;
    this.totalChars += part.totalChars;
  }
}

export function joinOutputs(stdout: Output, stderr: Output, maxChars: number): Output {
  return {
    output: cutText(stdout.output + stderr.output, maxChars).output,
    totalChars: stdout.totalChars + stderr.totalChars,
  };
}

/** A failure that is the command's own doing, worded as a shell would. */
export function commandFailure(
  reason: string,
  exitCode: number,
  maxChars: number,
  durationMs = 0,
): CommandResult {
  return { ...cutText(`bash: ${reason}\n`, maxChars), exitCode, timedOut: false, durationMs };
}

export function commandTimeout(durationMs: number): CommandResult {
  return { output: "", totalChars: 0, exitCode: null, timedOut: true, durationMs };
}

/** Linux passes no longer argument to a program. */
const MAX_COMMAND_BYTES = 2 ** 17 - 1;

/** The result of a command that cannot be handed to `bash -c`, or null when it can. */
export function unrunnable(command: string, maxChars: number): CommandResult | null {
  if (command.includes("\0")) return commandFailure("a command cannot contain a NUL byte", 2, maxChars);
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    return commandFailure("Argument list too long", 126, maxChars);
  }
  return null;
}
