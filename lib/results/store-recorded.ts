// The second pass over a results folder: each episode is scored with our labels and committed by itself.
import { terminalCallsOf } from "@/lib/agent/steps";
import type { Ending, JsonObject } from "@/lib/agent/trace";
import type { LedgerRow } from "@/lib/benchmarks/types";
import type { Db, Run } from "@/lib/db/types";
import type { TaskEpisode } from "@/lib/episodes/conclude";
import { endingOf } from "@/lib/formats/reference/ending";
import { episodeName, episodePath } from "@/lib/formats/reference/result";
import type { RunFile } from "@/lib/formats/reference/run-file";
import type { Trace } from "@/lib/formats/reference/trace";
import { scanOf } from "@/lib/formats/sarif/findings";
import type { OnProgress } from "@/lib/progress";
import { importEpisode, type ImportedEpisode } from "@/lib/runs/import-episode";
import { readRules } from "@/lib/runs/read";
import { disagreementsOf, type Disagreement } from "./disagreements";
import { keyOf } from "./episode-files";
import type { ReferenceEpisode } from "./read-reference";
import type { Survey } from "./survey";

export interface StoredResults {
  disagreements: (Disagreement & { episode: string })[];
  /** Result files of episodes that only broke off. */
  brokenOff: string[];
  /** The run's totals as the reference counts them, where breaking off is submitting nothing; null if none did. */
  referenceTotals: JsonObject | null;
}

const NO_SUBMISSION: Ending = { termination: "no_tool_calls", answer: null };

export async function storeRecorded(
  db: Db,
  run: Run,
  survey: Survey,
  /** With `resample`, an episode that broke off is left to be run again instead of stored as an error. */
  { resample, onProgress }: { resample: boolean; onProgress?: OnProgress },
): Promise<StoredResults> {
  const rules = readRules(run);
  const { benchmark } = rules;
  const maxTurns = rules.protocol.budgets.max_turns;
  const errors = new Map(survey.runFile?.errors.map((error) => [episodeName(error), error]));
  const reruns = new Map(survey.runFile?.reruns.map((rerun) => [episodeName(rerun), rerun]));
  const episodes = await declaredEpisodes(db, run);
  const disagreements: StoredResults["disagreements"] = [];
  const brokenOff: string[] = [];
  const ledger: LedgerRow[] = [];
  let anyBrokeOff = false;

  for (const [index, episode] of episodes.entries()) {
    onProgress?.({ done: index + 1, total: episodes.length, note: "storing" });
    const name = episodeName(keyOf(episode));
    const path = survey.found.get(name)?.path;
    const recorded = path === undefined ? null : await survey.read(path);
    const input = recorded ? fromResult(recorded, maxTurns) : await fromError(errors.get(name), survey, run);
    if (!input) continue;

    // Our own errors go on from their steps; only those of the reference have a result to set aside.
    const brokeOff = "error" in input.outcome && input.imported?.result !== undefined;
    anyBrokeOff ||= brokeOff;
    if (brokeOff && path) brokenOff.push(path);
    if (brokeOff && resample)
      await db.episode.update({ where: { id: episode.id }, data: { resampled: true } });
    else {
      const { attempts = 1, resampled = false } = reruns.get(name) ?? {};
      await importEpisode(db, run, episode, { ...input, attempts, resampled });
    }

    if ("error" in input.outcome && !brokeOff) continue;
    const ending = "error" in input.outcome ? NO_SUBMISSION : input.outcome;
    const { score, metrics } = benchmark.score(episode.task, episode, ending, terminalCallsOf(input.steps));
    ledger.push({
      ...keyOf(episode),
      taskId: episode.taskId,
      termination: ending.termination,
      score,
      metrics,
    });
    if (!recorded) continue;
    const ours = { labelledFiles: benchmark.labelledFiles(episode.task, episode), metrics, maxTurns };
    disagreements.push(...disagreementsOf(recorded, ours).map((each) => ({ episode: name, ...each })));
  }
  return { disagreements, brokenOff, referenceTotals: anyBrokeOff ? benchmark.totals(ledger) : null };
}

export async function declaredEpisodes(db: Db, run: Run): Promise<TaskEpisode[]> {
  return db.episode.findMany({
    where: { runId: run.id },
    include: { task: true },
    orderBy: { position: "asc" },
  });
}

function traceFields(trace: Trace | null): Pick<ImportedEpisode, "steps" | "systemPrompt" | "userPrompt"> {
  return { steps: trace?.steps ?? [], systemPrompt: trace?.system, userPrompt: trace?.user };
}

const milliseconds = (seconds: number | null | undefined): number | null =>
  seconds == null ? null : Math.round(seconds * 1000);

function fromResult({ result, trace }: ReferenceEpisode, maxTurns: number): ImportedEpisode {
  const outcome = endingOf(result, trace?.steps ?? null, maxTurns);
  const scan = scanOf(result);
  return {
    outcome,
    ...traceFields(trace),
    ...(!trace && { toolCalls: result.n_tool_calls ?? 0, terminalCalls: result.n_terminal_calls ?? 0 }),
    buildMs: milliseconds(result.build_time_s),
    agentMs: milliseconds(result.agent_time_s),
    imported: {
      ...(trace && { dialect: trace.dialect }),
      ...(scan && { scan }),
      ...("error" in outcome && { result: result as JsonObject }),
    },
  };
}

async function fromError(
  recorded: RunFile["errors"][number] | undefined,
  survey: Survey,
  run: Run,
): Promise<ImportedEpisode | null> {
  if (!recorded) return null;
  const { termination, error, imported } = recorded;
  const trace = await survey.readErrorTrace(episodePath(recorded, run.repeats));
  return {
    outcome: { termination, error },
    ...traceFields(trace),
    imported: { ...imported, ...(trace && { dialect: trace.dialect }) },
  };
}
