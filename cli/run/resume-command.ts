import { shellWord } from "@/lib/results/reproduce";

/** The command as it was typed, aimed at one run. A header's value may be a key, so it is left to be filled in. */
export function resumeCommand(args: readonly string[], runId: string): string {
  const words = args.flatMap((word, index) => {
    const flag = args[index - 1];
    if (/^--resume(=|$)/.test(word) || (flag === "--resume" && !word.startsWith("-"))) return [];
    return flag === "--header" || word.startsWith("--header=") ? word.replace(/:.*/s, ": VALUE") : word;
  });
  return ["vloc", ...words, "--resume", runId].map(shellWord).join(" ");
}
