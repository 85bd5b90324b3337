import { terminalCallsOf } from "@/lib/agent/steps";
import type { Step } from "@/lib/agent/trace";
import { hasFailed } from "@/lib/analysis/facts/commands";
import type { Episode } from "@/lib/db/types";
import { symptomsOf } from "@/lib/runs/health";
import { sumKnown } from "@/lib/runs/spend";
import { storableText } from "@/lib/text";

export type Tally = Pick<
  Episode,
  | "turns"
  | "toolCalls"
  | "terminalCalls"
  | "rejectedCommands"
  | "timedOutCommands"
  | "failedCommands"
  | "retries"
  | "promptTokens"
  | "completionTokens"
  | "commands"
  | "symptoms"
>;

/** What lists and totals need to know of an episode's steps, so that they never read them. */
export function tally(steps: readonly Step[]): Tally {
  const replies = steps.map(({ reply }) => reply);
  const results = steps.flatMap((step) => step.results);
  return {
    turns: steps.length,
    toolCalls: results.length,
    terminalCalls: terminalCallsOf(steps),
    rejectedCommands: results.filter(({ kind }) => kind === "rejected").length,
    timedOutCommands: results.filter(({ kind }) => kind === "timed_out").length,
    failedCommands: results.filter(hasFailed).length,
    retries: replies.flatMap((reply) => reply.failed_attempts).length,
    promptTokens: sumKnown(replies.map(({ usage }) => usage?.prompt_tokens)),
    completionTokens: sumKnown(replies.map(({ usage }) => usage?.completion_tokens)),
    commands: storableText(results.flatMap(({ command }) => command?.replaceAll("\n", " ") ?? []).join("\n")),
    symptoms: symptomsOf(steps),
  };
}
