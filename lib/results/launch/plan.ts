// Everything that is decided and checked before a command-line run stores or spends anything.
import { benchmarkNamed } from "@/lib/benchmarks";
import { PHASES, type Phase } from "@/lib/benchmarks/protocol";
import type { Benchmark } from "@/lib/benchmarks/types";
import type { Db, Store } from "@/lib/db/types";
import type { EndpointAccess } from "@/lib/endpoints/types";
import { VlocError } from "@/lib/errors";
import { episodeName } from "@/lib/formats/reference/result";
import type { OnProgress } from "@/lib/progress";
import { planEpisodes, type PlannedEpisode, type RunDeclaration } from "@/lib/runs/create";
import { preflight } from "@/lib/runs/preflight";
import { readRules } from "@/lib/runs/read";
import type { Execution } from "@/lib/runs/schemas";
import { KEY_COLUMNS, keyOf } from "../episode-files";
import { refuseStrays } from "../import-reference";
import { agentFor, looksWrong, probed } from "./agent";
import { findEarlier, phasesOf, refuseBareResume, type Earlier } from "./earlier";
import type { RunRequest } from "./request";
import { executionFor, rulesFor, shownProtocol } from "./rules";
import { suiteFor, tasksFor } from "./tasks";
import { recordedTerms, refuseChanges, type Terms } from "./terms";
import { planWarnings } from "./warnings";

export const DEFAULT_WORKERS = 4;

export interface Reporting {
  signal: AbortSignal;
  onNotice: (text: string) => void;
  /** Lends a progress bar to one stage. */
  withProgress: <Result>(work: (report: OnProgress) => Promise<Result>) => Promise<Result>;
}

export interface RunPlan extends Earlier {
  declaration: RunDeclaration & { execution: Execution };
  access: EndpointAccess | null;
}

export async function planRun(store: Store, request: RunRequest, reporting: Reporting): Promise<RunPlan> {
  const { db } = store;
  const { signal, onNotice } = reporting;
  await refuseBareResume(db, request);
  const suite = await suiteFor(store, request, onNotice);
  const benchmark = benchmarkNamed(suite.benchmark);
  const chosen = agentFor(request, benchmark);
  const tasks = await tasksFor(db, suite, request);
  const earlier = await findEarlier(db, request, suite, chosen.model.label);
  const phases = phasesFor(request, benchmark, earlier);
  const concurrency = request.workers ?? earlier.run?.concurrency ?? DEFAULT_WORKERS;

  const before = earlier.run ? readRules(earlier.run).execution : null;
  const image = request.settings.sandbox.image ?? before?.image;
  const check = { image, concurrency, signal, onNotice };
  const asked = request.sandbox === "auto" ? (before?.sandbox ?? "auto") : request.sandbox;
  const sandbox = await preflight(store, { ...check, sandbox: asked, episodes: [] });
  const emulated =
    sandbox === "embedded" ? "; it is emulated, so this run is ranked apart from real ones" : "";
  onNotice(`Sandbox: ${sandbox}${asked === "auto" ? ", the best one available" : ""}${emulated}`);

  const { protocol, wording } = await rulesFor(request, benchmark, sandbox, earlier);
  const execution = executionFor(request, sandbox, before);
  const { repeats, revision = null } = request;
  const terms: Terms = {
    model: chosen.model.label.trim(),
    revision,
    suite: suite.name,
    suite_version: suite.version,
    tasks: tasks.map(({ key }) => key),
    repeats,
    agent: null,
    protocol,
  };
  const earlierTerms = (await recordedTerms(db, earlier)) ?? {
    ...terms,
    protocol: shownProtocol(earlier, protocol, wording),
  };
  refuseChanges(earlierTerms, terms);
  const episodes = planEpisodes({ tasks, protocol, phases, repeats });
  if (earlier.survey) refuseStrays(earlier.survey, episodes);

  // Snapshots can take an hour to fetch, so an endpoint that is plainly wrong is reported first.
  const probedFirst =
    request.probe && (await looksWrong(chosen, signal)) ? await probed(chosen, signal, onNotice) : null;
  const left = await unscored(db, earlier, episodes);
  if (earlier.run && left.some(({ phase }) => request.phases?.includes(phase) === false)) {
    onNotice("The other phase is part of this run, so its unfinished episodes run too.");
  }
  await reporting.withProgress((onProgress) =>
    preflight(store, { ...check, sandbox, episodes: left, onProgress }),
  );
  const agent = probedFirst ?? (request.probe ? await probed(chosen, signal, onNotice) : chosen.agent);
  refuseChanges(earlierTerms, { ...terms, agent });

  const declaration = {
    model: chosen.model,
    suite,
    tasks,
    agent,
    protocol,
    wording,
    phases,
    repeats,
    concurrency,
    execution,
    revision,
  };
  for (const warning of planWarnings(declaration, benchmark)) onNotice(`warning: ${warning}`);
  return {
    ...earlier,
    access: chosen.access,
    declaration: { ...declaration, status: "held", isPublic: !request.private },
  };
}

/** Those asked for and those that the run has. Only --resume goes on with a phase that was begun. */
function phasesFor(request: RunRequest, benchmark: Benchmark, earlier: Earlier): Phase[] {
  const begun = phasesOf(earlier);
  const asked = request.phases ?? benchmark.phases;
  const missing = asked.find((phase) => !benchmark.phases.includes(phase));
  if (missing && asked.length === 1) {
    throw new VlocError(
      "invalid_input",
      `This suite has no Phase ${missing.toUpperCase()}; leave out --phases.`,
    );
  }
  if (!request.resume && asked.some((phase) => begun.includes(phase))) {
    throw new VlocError(
      "conflict",
      `${request.outputDir} already holds results: add --resume to go on with them, or choose another --output-dir.`,
    );
  }
  return PHASES.filter((phase) => asked.includes(phase) || begun.includes(phase));
}

async function unscored(db: Db, { run }: Earlier, episodes: PlannedEpisode[]): Promise<PlannedEpisode[]> {
  if (!run) return episodes;
  const scored = await db.episode.findMany({
    where: { runId: run.id, status: "scored" },
    select: KEY_COLUMNS,
  });
  const done = new Set(scored.map((episode) => episodeName(keyOf(episode))));
  return episodes.filter((episode) => !done.has(episodeName(keyOf(episode))));
}
