import pRetry from "p-retry";
import { runAgent } from "@/lib/agent/loop";
import type { Ending, Step } from "@/lib/agent/trace";
import type { Brief } from "@/lib/benchmarks/types";
import { persist } from "@/lib/db/persist";
import type { Prisma, Store } from "@/lib/db/types";
import { EndpointError } from "@/lib/endpoints/types";
import { factColumns, scoreColumns, type TaskEpisode } from "@/lib/episodes/conclude";
import { readSteps } from "@/lib/episodes/read";
import { tally } from "@/lib/episodes/tally";
import { messageOf } from "@/lib/errors";
import { acquireTree } from "@/lib/snapshots/cache";
import { keepFiles, keepPatch } from "@/lib/snapshots/keep";
import { storable, storableText } from "@/lib/text";
import { SandboxError, type Tree } from "@/sandbox/types";
import { LeaseLost, NO_LEASE, writeLeased, type Claim } from "../lease";
import { limitsOf } from "./backends";
import type { Stage } from "./stage";
import { makeStepWriter } from "./step-writer";

/** How often a sandbox that died is replaced within one attempt. */
const SANDBOX_RESTARTS = 2;

export type Attempt =
  { status: "scored" } | { status: "released" } | { status: "error"; cause: unknown; isFirst: boolean };

type Columns = Prisma.EpisodeUpdateManyMutationInput;

export interface Assignment {
  store: Store;
  stage: Stage;
  claim: Claim;
  signal: AbortSignal;
  /** The agent has ended by itself, and needs neither the model nor a sandbox any more. */
  onPlayed?: () => void;
}

interface Playing extends Assignment {
  episode: TaskEpisode;
  /** As stored so far. */
  steps: Step[];
  /** When the agent first had its terminal. */
  readyAt?: number;
}

/** Takes a claimed episode from its stored steps to a score or an error, or gives it back when told to stop. */
export async function executeEpisode(assignment: Assignment): Promise<Attempt> {
  const { store, claim, signal } = assignment;
  const { db } = store;
  const startedAt = performance.now();
  const [episode, steps] = await persist(() =>
    Promise.all([
      db.episode.findUniqueOrThrow({ where: { id: claim.episodeId }, include: { task: true } }),
      readSteps(db, claim.episodeId),
    ]),
  );
  const playing: Playing = { ...assignment, episode, steps };

  async function record(attempt: Attempt, columns: Columns): Promise<Attempt> {
    const endedAt = performance.now();
    const readyAt = playing.readyAt ?? endedAt;
    const written = await writeLeased(db, claim, {
      ...tally(steps),
      ...NO_LEASE,
      buildMs: Math.round((episode.buildMs ?? 0) + readyAt - startedAt),
      agentMs: Math.round((episode.agentMs ?? 0) + endedAt - readyAt),
      finishedAt: new Date(),
      ...columns,
    });
    return written ? attempt : { status: "released" };
  }

  let columns: Columns;
  try {
    columns = await playAndScore(playing);
  } catch (cause) {
    if (signal.aborted || cause instanceof LeaseLost)
      return record({ status: "released" }, { status: "pending" });
    const fromEndpoint = cause instanceof EndpointError;
    return record(
      { status: "error", cause, isFirst: episode.attempts === 1 },
      {
        status: "error",
        termination: fromEndpoint ? "api_error" : "sandbox_error",
        error: storableText(messageOf(cause)),
        retries: tally(steps).retries + (fromEndpoint ? cause.attempts - 1 : 0),
      },
    );
  }
  return record({ status: "scored" }, columns);
}

async function playAndScore(playing: Playing): Promise<Columns> {
  const { store, stage, claim, signal, episode, steps } = playing;
  const { benchmark } = stage;
  const { task, snapshotId } = episode;
  const brief = benchmark.brief(task, episode, stage.protocol, stage.wording);
  const { tree, release } = await acquireTree(store, snapshotId, signal);
  try {
    const prompts = storable({ systemPrompt: brief.prompt.system, userPrompt: brief.prompt.user });
    // The agent waits for neither. The prompts are for those who watch it, and are written again with the score.
    // The patch needs the task's other snapshot too. Pages say when it is missing; no score depends on it.
    const kept = Promise.allSettled([writeLeased(store.db, claim, prompts), keepPatch(store, task, signal)]);
    const ending = await pRetry(() => play(playing, brief, tree), {
      retries: SANDBOX_RESTARTS,
      minTimeout: 250,
      shouldRetry: ({ error }) => error instanceof SandboxError && !signal.aborted,
    });
    playing.onPlayed?.();
    const score = benchmark.score(task, episode, ending, tally(steps).terminalCalls);
    const shown = [...benchmark.labelledFiles(task, episode), ...score.submittedFiles];
    await Promise.all([keepFiles(store, snapshotId, tree, shown), kept]);
    const facts = await persist(() => factColumns(store.db, benchmark, episode, steps, score.submittedFiles));
    return { ...prompts, ...scoreColumns(ending, score), ...facts };
  } finally {
    release();
  }
}

async function play(playing: Playing, brief: Brief, tree: Tree): Promise<Ending> {
  const { store, stage, claim, signal, episode, steps } = playing;
  const sandbox = await stage.backend.open(tree, limitsOf(stage));
  const writer = makeStepWriter(store, claim);
  const interrupt = (): void => void sandbox.close();
  signal.addEventListener("abort", interrupt);
  playing.readyAt ??= performance.now();
  try {
    return await runAgent({
      brief,
      endpoint: stage.endpointFor(episode),
      sandbox,
      policy: stage.policy,
      budgets: stage.protocol.budgets,
      steps: [...steps],
      signal,
      async saveStep(step) {
        await writer.save(step);
        steps[step.number - 1] = step;
      },
    });
  } finally {
    signal.removeEventListener("abort", interrupt);
    await sandbox.close();
    await writer.flush();
  }
}
