import { advisoryOf } from "@/lib/benchmarks/vulngym/advisory";
import { vulngym } from "@/lib/benchmarks/vulngym/benchmark";
import { askedOf, type VulnGymTask } from "@/lib/benchmarks/vulngym/questions";
import { type AdvisoryFilter, selectTasks } from "@/lib/benchmarks/vulngym/select";
import type { Run, Store, Task } from "@/lib/db/types";
import { VlocError } from "@/lib/errors";
import { formatCountOf } from "@/lib/format";
import { hashJson } from "@/lib/hash";
import type { OnProgress } from "@/lib/progress";
import { type Source, withSource } from "@/lib/results/source";
import { createRun } from "@/lib/runs/create";
import { importEpisode } from "@/lib/runs/import-episode";
import { labelSchema, type ModelInput } from "@/lib/runs/model";
import { settleRun } from "@/lib/runs/settle";
import { hasArchive } from "@/lib/snapshots/archive";
import { acquireTree } from "@/lib/snapshots/cache";
import { keepFiles } from "@/lib/snapshots/keep";
import { readTasks } from "@/lib/suites/each-task";
import { findSuite } from "@/lib/suites/find";
import { validate } from "@/lib/validate";
import { type Answered, answerTo } from "./answers";
import { assignFindings, assignmentWarnings, countUnknown } from "./assign";
import { parseFindings } from "./data";
import { readTextFile } from "./jsonl";
import { findTrajectory, readTrajectory } from "./trajectories";

export interface FindingsImport {
  path: string;
  suite?: string;
  model: ModelInput;
  revision?: string | null;
  scaffold?: string | null;
  /** A folder or a zip of ATIF files. */
  trajectories?: string;
  task?: VulnGymTask;
  /** The advisories that the scaffold was run on. */
  filter?: AdvisoryFilter;
  onProgress?: OnProgress;
}

interface Imported {
  runId: string;
  warnings: string[];
}

interface Planned extends Answered {
  task: Task;
  part: string;
  trajectory: string | null;
}

/** Stores another scaffold's findings as a run. Importing the same files again gives the same run. */
export function importFindings(store: Store, input: FindingsImport): Promise<Imported> {
  if (input.trajectories === undefined) return importWith(store, input, null);
  return withSource(input.trajectories, (source) => importWith(store, input, source));
}

async function importWith(store: Store, input: FindingsImport, source: Source | null): Promise<Imported> {
  const { db } = store;
  const scaffold = validate(labelSchema.nullish(), input.scaffold, "--scaffold") ?? null;
  const suite = await findSuite(db, input.suite ?? vulngym.name);
  if (suite.benchmark !== vulngym.name) {
    throw new VlocError("invalid_input", `${suite.name} is not a VulnGym suite: pass --suite vulngym.`);
  }
  const { tasks, plan, warnings } = await planImport(await readTasks(db, suite), input, source);

  // Every trajectory is checked before anything is stored.
  const digests = [];
  for (const { task, part, answer, trajectory } of plan) {
    const trace = source && trajectory !== null ? await readTrajectory(source, trajectory) : null;
    digests.push(hashJson([task.id, part, answer, trace]));
  }
  const { model, revision = null } = input;
  const sourceKey = `vulngym:${hashJson([model.label, revision, scaffold, digests])}`;
  const run =
    (await db.run.findUnique({ where: { sourceKey } })) ??
    (await createRun(db, {
      ...{ model, suite, tasks, sourceKey, revision, scaffold },
      agent: { kind: "imported", format: "vulngym", declared: {} },
      protocol: {
        ...vulngym.variant({ task: input.task }),
        ...{
          benchmark: vulngym.name,
          budgets: vulngym.budgets,
          wording: null,
          commands: null,
          sandbox: "real",
        },
      },
      ...{ wording: null, phases: vulngym.phases, repeats: 1, concurrency: 1, execution: {}, status: "held" },
    }));
  for (const [index, planned] of plan.entries()) {
    await storeEpisode(store, run, planned, source);
    input.onProgress?.({ done: index + 1, total: plan.length, note: planned.task.key });
  }
  await settleRun(db, run.id);
  return { runId: run.id, warnings };
}

async function planImport(
  suiteTasks: Task[],
  { path, filter = {}, task: name = "t1" }: FindingsImport,
  source: Source | null,
): Promise<{ tasks: Task[]; plan: Planned[]; warnings: string[] }> {
  const lines = parseFindings(await readTextFile(path), path);
  const assignment = assignFindings(suiteTasks.map(advisoryOf), lines);
  const tasks = selectTasks(suiteTasks, filter);
  const plan = tasks.flatMap((task) => {
    const advisory = advisoryOf(task);
    return askedOf(advisory, name).map((asked) => {
      const ids = name === "t1" ? [task.key] : asked.entries.map(({ entry_id }) => entry_id);
      const trajectory = source && findTrajectory(source, ids);
      return { task, part: asked.part, trajectory, ...answerTo(advisory, asked, lines, assignment) };
    });
  });

  const used = new Set(plan.flatMap((planned) => planned.used)).size;
  const warnings = assignmentWarnings(assignment);
  if (used === 0) {
    const fault = `${path} has no finding for these ${name.toUpperCase()} questions, so nothing was imported`;
    throw new VlocError("invalid_input", [fault, ...warnings].join("; "));
  }
  const warn = (count: number, noun: string, what: string): unknown =>
    count > 0 && warnings.push(`${formatCountOf(count, noun)} ${what}`);
  warn(
    lines.length - countUnknown(assignment) - used,
    "finding",
    "left out, as the filters or the task ask for no such answer",
  );
  warn(
    plan.filter(({ answer }) => answer === null).length,
    "episode",
    "without a finding scored 0; if the scaffold ran on fewer advisories, name them with --difficulty or --project",
  );
  warn(
    source ? plan.filter(({ trajectory }) => trajectory === null).length : 0,
    "episode",
    `without a trajectory: name each file after its ${name === "t1" ? "report_id" : "entry_id"}`,
  );
  return { tasks, plan, warnings };
}

async function storeEpisode(store: Store, run: Run, planned: Planned, source: Source | null): Promise<void> {
  const { task, part, answer, trajectory } = planned;
  const episode = await store.db.episode.findFirstOrThrow({
    where: { runId: run.id, taskId: task.id, part },
  });
  const outcome = { termination: answer ? "submitted_files" : "declared_none", answer } as const;
  const { submittedFiles } = vulngym.score(task, episode, outcome, 0);
  await keepStoredFiles(store, episode.snapshotId, [
    ...vulngym.labelledFiles(task, episode),
    ...submittedFiles,
  ]);
  const trace = source && trajectory !== null ? await readTrajectory(source, trajectory) : null;
  await importEpisode(
    store.db,
    run,
    { ...episode, task },
    {
      outcome,
      steps: trace?.steps ?? [],
      systemPrompt: trace?.system,
      userPrompt: trace?.user,
    },
  );
}

/** An import fetches nothing: without the snapshot, the replay shows the labels' own snippets. */
async function keepStoredFiles(store: Store, snapshotId: string, paths: string[]): Promise<void> {
  if (!hasArchive(store.home, snapshotId)) return;
  const held = await acquireTree(store, snapshotId);
  await keepFiles(store, snapshotId, held.tree, paths).finally(() => held.release());
}
