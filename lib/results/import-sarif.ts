// Ranks a static analyser from one SARIF log for each task and phase.
import { posix } from "node:path";
import type { Ending } from "@/lib/agent/trace";
import { PHASES, type Protocol } from "@/lib/benchmarks/protocol";
import { vloc } from "@/lib/benchmarks/vloc/benchmark";
import type { Db } from "@/lib/db/types";
import { VlocError } from "@/lib/errors";
import { parseJson } from "@/lib/formats/json";
import { episodeName, fileStem, type EpisodeKey } from "@/lib/formats/reference/result";
import { MAX_KEPT_FINDINGS, type Finding, type Scan } from "@/lib/formats/sarif/findings";
import { sarifLogSchema } from "@/lib/formats/sarif/log";
import { findingsOf, scanFailure, toolOf } from "@/lib/formats/sarif/read";
import { hashJson } from "@/lib/hash";
import { importEpisode, type ImportedEpisode } from "@/lib/runs/import-episode";
import { readFileIndex, type FileIndex } from "@/lib/snapshots/read";
import { readTasks, selectTasks } from "@/lib/suites/each-task";
import { keyOf } from "./episode-files";
import { importRun, type Imported, type ImportOptions } from "./import-run";
import { suiteOfResults } from "./import-suite";
import type { Source } from "./source";
import { declaredEpisodes } from "./store-recorded";

export interface SarifImportOptions extends ImportOptions {
  /** Counts only findings tagged with one of the task's CWEs. */
  matchCwe: boolean;
  /** The tasks that were meant to be scanned; otherwise the whole suite. */
  only?: string[];
}

const SCAN_NAME = /^(.+)_phase_([ab])\.sarif(?:\.json)?$/i;

/** A scan has no budgets and no sandbox; it takes the standard ones so as to rank beside the agents, as in the paper. */
const PROTOCOL: Protocol = {
  benchmark: "vloc",
  wording: null,
  commands: null,
  budgets: vloc.budgets,
  context: "cwe",
  task: null,
  sandbox: "real",
};

export async function importSarif(db: Db, source: Source, options: SarifImportOptions): Promise<Imported> {
  const { matchCwe, onProgress } = options;
  const scans = listScans(source);
  const keys = [...scans.values()].map(({ key }) => key);
  const { suite } = await suiteOfResults(
    db,
    keys.map(({ task }) => task),
    { name: options.suite },
  );
  if (suite.benchmark !== "vloc") {
    throw new VlocError(
      "invalid_input",
      `SARIF is scored by file, which suite ${suite.name} is not: check --suite.`,
    );
  }
  const tasks = selectTasks(await readTasks(db, suite), { only: options.only });

  const digests = [hashJson([matchCwe, tasks.map(({ key }) => key)])];
  for (const [name, { path }] of scans) {
    onProgress?.({ done: digests.length, total: scans.size, note: "checking" });
    digests.push(hashJson([name, await source.readText(path)]));
  }
  const declaration = {
    ...options,
    model: { ...options.model, type: options.model.type ?? "static-analysis" },
    suite,
    tasks,
    agent: { kind: "imported", format: "sarif", declared: { match_cwe: matchCwe } } as const,
    protocol: PROTOCOL,
    wording: null,
    phases: PHASES.filter((phase) => keys.some((key) => key.phase === phase)),
    repeats: 1,
    execution: {},
  };
  return importRun(db, declaration, hashJson(digests.sort()), async (run) => {
    const episodes = await declaredEpisodes(db, run);
    const tools = new Set<string>();
    let [anyFinding, anyCwe] = [false, false];
    for (const [index, episode] of episodes.entries()) {
      onProgress?.({ done: index + 1, total: episodes.length, note: "storing" });
      const key = keyOf(episode);
      try {
        const path = scans.get(episodeName(key))?.path ?? `${fileStem(key)}.sarif`;
        const files = await readFileIndex(db, episode.snapshotId);
        const { tool, findings } = await readScan(
          source,
          path,
          key,
          files,
          matchCwe ? episode.task.cwes : null,
        );
        tools.add(tool);
        anyFinding ||= findings.length > 0;
        anyCwe ||= findings.some(({ cwes }) => cwes.length > 0);
        await importEpisode(db, run, episode, scannedEpisode(tool, findings));
      } catch (error) {
        if (!(error instanceof VlocError)) throw error;
        await importEpisode(db, run, episode, {
          outcome: { termination: "api_error", error: error.message },
          steps: [],
        });
      }
    }
    const untagged = matchCwe && anyFinding && !anyCwe;
    return {
      tools: [...tools],
      warnings: untagged ? ["No finding carries a CWE, so --match-cwe counted none of them."] : [],
    };
  });
}

function listScans(source: Source): Map<string, { key: EpisodeKey; path: string }> {
  const scans = new Map<string, { key: EpisodeKey; path: string }>();
  for (const path of source.paths) {
    const [, task, phase] = SCAN_NAME.exec(posix.basename(path)) ?? [];
    if (!task || !phase) continue;
    const key = { task, phase: phase.toLowerCase() === "a" ? "a" : "b", part: "", repeat: 1 } as const;
    const twin = scans.get(episodeName(key));
    if (twin) {
      throw new VlocError(
        "invalid_input",
        `${twin.path} and ${path} are scans of the same snapshot: pass one tool's folder.`,
      );
    }
    scans.set(episodeName(key), { key, path });
  }
  if (scans.size > 0) return scans;
  throw new VlocError(
    "invalid_input",
    `${source.name} holds no file named like ID_phase_a.sarif: check the path and --format.`,
  );
}

/** Throws VlocError for a scan that is missing, unreadable or failed. */
async function readScan(
  source: Source,
  path: string,
  key: EpisodeKey,
  index: FileIndex | null,
  matchCwes: readonly string[] | null,
): Promise<{ tool: string; findings: Finding[] }> {
  const log = parseJson(sarifLogSchema, await source.readText(path), path);
  const failure = scanFailure(log);
  if (failure) throw new VlocError("invalid_input", `The scan in ${path} failed: ${failure}`);
  const folder = { name: fileStem(key), files: index && new Set(index.map(([file]) => file)) };
  return { tool: toolOf(log), findings: findingsOf(log, folder, matchCwes) };
}

function scannedEpisode(tool: string, findings: Finding[]): ImportedEpisode {
  const counted = findings.filter((finding) => finding.counted);
  const files = [...new Set(counted.map(({ file }) => file))];
  const outcome: Ending =
    files.length > 0
      ? { termination: "submitted_files", answer: { ranked_files: files } }
      : { termination: "declared_none", answer: {} };
  const kept = [...counted, ...findings.filter((finding) => !finding.counted)].slice(0, MAX_KEPT_FINDINGS);
  const scan: Scan = { tool, findings: kept, findings_total: findings.length };
  return { outcome, steps: [], imported: { scan } };
}
