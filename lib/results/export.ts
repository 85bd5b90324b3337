// A run as files. They are made one episode at a time, so a run of any size fits in memory.
import { jsonObjectSchema } from "@/lib/agent/trace";
import { presentRun } from "@/lib/api/runs";
import type { Queries } from "@/lib/db/types";
import { readSteps, type FullEpisode } from "@/lib/episodes/read";
import { jsonText } from "@/lib/formats/json";
import { episodePath } from "@/lib/formats/reference/result";
import { RUN_FILE, RUN_FILE_FORMAT } from "@/lib/formats/reference/run-file";
import type { OnProgress } from "@/lib/progress";
import { readRules, type NamedRun } from "@/lib/runs/read";
import { summarySchema } from "@/lib/runs/schemas";
import { atifTrajectory, KEY_COLUMNS, keyOf, referenceResult, referenceTrace } from "./episode-files";
import { runTaskKeys } from "./run-tasks";

export interface OutputFile {
  path: string;
  text: string;
}

/** The scored episodes and those in error, each with its path from the folder's root, less the ending. */
export async function endedEpisodes(db: Queries, run: NamedRun): Promise<{ id: string; stem: string }[]> {
  const rows = await db.episode.findMany({
    where: { runId: run.id, status: { in: ["scored", "error"] } },
    select: KEY_COLUMNS,
    orderBy: { position: "asc" },
  });
  return rows.map((row) => ({ id: row.id, stem: episodePath(keyOf(row), run.repeats) }));
}

async function readWhole(db: Queries, run: NamedRun, id: string): Promise<FullEpisode> {
  const episode = await db.episode.findUniqueOrThrow({ where: { id }, include: { task: true } });
  return { ...episode, run, steps: await readSteps(db, id) };
}

/** The trace comes first: a result file means that its episode is whole. */
export async function referenceEpisodeFiles(db: Queries, run: NamedRun, id: string): Promise<OutputFile[]> {
  const episode = await readWhole(db, run, id);
  const rules = readRules(run);
  const stem = episodePath(keyOf(episode), run.repeats);
  const trace = referenceTrace(episode, rules);
  const result = referenceResult(episode, rules);
  return [
    ...(trace ? [{ path: `${stem}_trace.json`, text: jsonText(trace) }] : []),
    ...(result ? [{ path: `${stem}.json`, text: jsonText(result) }] : []),
  ];
}

/** `run.json`, and `aggregate.json`, which like the reference's leaves out a phase that was not run. */
export async function referenceRunFiles(db: Queries, run: NamedRun): Promise<OutputFile[]> {
  const errors = await db.episode.findMany({
    where: { runId: run.id, status: "error" },
    select: { ...KEY_COLUMNS, termination: true, error: true, imported: true },
    orderBy: { position: "asc" },
  });
  const reruns = await db.episode.findMany({
    where: { runId: run.id, OR: [{ attempts: { gt: 1 } }, { resampled: true }] },
    select: { ...KEY_COLUMNS, attempts: true, resampled: true },
    orderBy: { position: "asc" },
  });
  const runFile = {
    format: RUN_FILE_FORMAT,
    ...presentRun(run),
    wording: readRules(run).wording,
    tasks: await runTaskKeys(db, run.id),
    errors: errors.map((row) => ({
      ...keyOf(row),
      termination: row.termination,
      error: row.error ?? "",
      imported: jsonObjectSchema.nullable().parse(row.imported),
    })),
    reruns: reruns.map((row) => ({ ...keyOf(row), attempts: row.attempts, resampled: row.resampled })),
  };
  const totals = Object.entries(summarySchema.parse(run.summary).totals).filter(
    ([, value]) => value !== null,
  );
  return [
    { path: RUN_FILE, text: jsonText(runFile) },
    { path: "aggregate.json", text: jsonText(Object.fromEntries(totals)) },
  ];
}

async function* eachEnded(
  db: Queries,
  run: NamedRun,
  onProgress?: OnProgress,
): AsyncGenerator<{ id: string; stem: string }> {
  const episodes = await endedEpisodes(db, run);
  for (const [index, episode] of episodes.entries()) {
    yield episode;
    onProgress?.({ done: index + 1, total: episodes.length, note: "episodes" });
  }
}

export async function* referenceFiles(
  db: Queries,
  run: NamedRun,
  onProgress?: OnProgress,
): AsyncGenerator<OutputFile> {
  yield* await referenceRunFiles(db, run);
  for await (const { id } of eachEnded(db, run, onProgress)) yield* await referenceEpisodeFiles(db, run, id);
}

export async function* atifFiles(
  db: Queries,
  run: NamedRun,
  onProgress?: OnProgress,
): AsyncGenerator<OutputFile> {
  const rules = readRules(run);
  for await (const { id, stem } of eachEnded(db, run, onProgress)) {
    yield { path: `${stem}.atif.json`, text: jsonText(atifTrajectory(await readWhole(db, run, id), rules)) };
  }
}
