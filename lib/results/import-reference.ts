import type { Budgets, Protocol } from "@/lib/benchmarks/protocol";
import { vloc } from "@/lib/benchmarks/vloc/benchmark";
import { wordingHash } from "@/lib/benchmarks/wording";
import type { Db } from "@/lib/db/types";
import { VlocError } from "@/lib/errors";
import { episodeName } from "@/lib/formats/reference/result";
import { planEpisodes, type PlannedEpisode } from "@/lib/runs/create";
import type { Agent } from "@/lib/runs/schemas";
import { keyOf } from "./episode-files";
import { MAX_KEPT_DISAGREEMENTS } from "./import-notes";
import { importRun, type Imported, type ImportOptions } from "./import-run";
import { suiteOfResults } from "./import-suite";
import { shownBudgets } from "./recorded-rules";
import type { Source } from "./source";
import { storeRecorded } from "./store-recorded";
import { coverageOf, surveyResults, type Survey } from "./survey";

export interface ReferenceImportOptions extends ImportOptions {
  /** Those of the config that the results were made with; `run.json` and the traces win over them. */
  budgets?: Budgets;
}

export async function importReference(
  db: Db,
  source: Source,
  options: ReferenceImportOptions,
): Promise<Imported> {
  const { onProgress } = options;
  const survey = await surveyResults(source, { onProgress });
  const { runFile } = survey;
  if (!runFile && survey.found.size === 0) {
    throw new VlocError(
      "invalid_input",
      `${source.name} holds no result file named like ID_phase_a.json: check the path and --format.`,
    );
  }
  const { phases, repeats, tasks: keys } = coverageOf(survey);
  const hint = { name: options.suite ?? runFile?.suite, version: runFile?.suite_version };
  const { suite, tasks } = await suiteOfResults(db, keys, hint);
  const protocol = runFile?.protocol ?? shownProtocol(survey, options.budgets ?? vloc.budgets);
  if (protocol.benchmark !== suite.benchmark) {
    throw new VlocError(
      "invalid_input",
      `These are ${protocol.benchmark} results, and ${suite.name} is a ${suite.benchmark} suite: check --suite or --format.`,
    );
  }
  refuseStrays(survey, planEpisodes({ tasks, protocol, phases, repeats }));

  const { label, type, size } = options.model;
  const declaration = {
    model: { label, type: type ?? runFile?.type, size: size ?? runFile?.size },
    suite,
    tasks,
    agent: importedAgent(runFile?.agent ?? null),
    protocol,
    wording: survey.wording,
    phases,
    repeats,
    execution: { ...runFile?.execution, sandbox: null },
    revision: options.revision ?? runFile?.revision,
    scaffold: options.scaffold ?? runFile?.scaffold,
  };
  return importRun(db, declaration, survey.digest, async (run) => {
    const stored = await storeRecorded(db, run, survey, { resample: false, onProgress });
    return {
      disagreements: stored.disagreements.slice(0, MAX_KEPT_DISAGREEMENTS),
      n_disagreements: stored.disagreements.length,
      reference_totals: stored.referenceTotals,
    };
  });
}

/** An export of an import, such as a static analyser's, stays what it was. */
function importedAgent(agent: Agent | null): Extract<Agent, { kind: "imported" }> {
  return agent?.kind === "imported" ? agent : { kind: "imported", format: "reference", declared: { agent } };
}

function shownProtocol({ evidence, wording }: Survey, assumed: Budgets): Protocol {
  return {
    benchmark: "vloc",
    wording: wording && { name: wording.name, hash: wordingHash(wording) },
    commands: evidence.commands,
    budgets: shownBudgets(assumed, evidence),
    context: "cwe",
    task: null,
    sandbox: "real",
  };
}

/** A result that the run has no episode for would be dropped without a word. */
export function refuseStrays({ found }: Survey, plan: readonly PlannedEpisode[]): void {
  const planned = new Set(plan.map((episode) => episodeName(keyOf(episode))));
  for (const [name, { path }] of found) {
    if (!planned.has(name)) {
      throw new VlocError(
        "invalid_input",
        `${path} holds ${name}, which is not an episode of this run: move it away.`,
      );
    }
  }
}
