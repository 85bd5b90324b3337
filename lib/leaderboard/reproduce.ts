import type { Queries } from "@/lib/db/types";
import { reproduceCommand, shellWord } from "@/lib/results/reproduce";
import { findRun } from "@/lib/runs/read";
import { ANONYMOUS } from "@/lib/runs/visibility";
import type { Entry } from "./entry";

/** The command that measures an entry again. Null for a static analyser, which no agent runs. */
export async function commandFor(db: Queries, entry: Entry, suite: string): Promise<string | null> {
  const run = entry.run && (await findRun(db, entry.run.id, ANONYMOUS));
  if (run) return reproduceCommand(db, run);
  if (entry.type === "static-analysis") return null;
  const model = ["--api-base", "API_BASE", "--model-name", "MODEL_ID", "--label", entry.model];
  return ["vloc", "run", "--suite", suite, ...model].map(shellWord).join(" ");
}
