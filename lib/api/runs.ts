import { z } from "zod";
import { protocolSchema } from "@/lib/benchmarks/protocol";
import { RunStatus } from "@/lib/db/generated/enums";
import type { Queries } from "@/lib/db/types";
import { readRules, type NamedRun } from "@/lib/runs/read";
import { agentSchema, executionSchema, provenanceOf, PROVENANCES, summarySchema } from "@/lib/runs/schemas";
import { visibleRuns, type Viewer } from "@/lib/runs/visibility";
import { storableText } from "@/lib/text";
import { pageQuerySchema, pageSchema, readPage, type Operation, type Page } from "./operation";

const phaseSchema = z.record(z.string(), z.json()).nullable().default(null);

export const runSchema = z.looseObject({
  id: z.string(),
  status: z.enum(RunStatus),
  status_reason: z.string().nullable(),
  provenance: z.enum(PROVENANCES),
  suite: z.string(),
  suite_version: z.string(),
  model: z.string(),
  model_slug: z.string(),
  type: z.string().nullable(),
  size: z.string().nullable(),
  revision: z.string().nullable(),
  scaffold: z.string().nullable(),
  agent: agentSchema,
  protocol: protocolSchema.extend({ hash: z.string() }),
  execution: executionSchema,
  table: z.string().describe("Runs are ranked together exactly when this is equal."),
  n_tasks: z.number().int(),
  phases: z.array(z.string()),
  repeats: z.number().int(),
  ...summarySchema.omit({ totals: true }).shape,
  phase_a: phaseSchema.describe("The keys of aggregate.json; null when the phase was not run."),
  phase_b: phaseSchema,
  created_at: z.iso.datetime(),
  finished_at: z.iso.datetime().nullable(),
});
export type RunJson = z.infer<typeof runSchema>;

export function presentRun(run: NamedRun): RunJson {
  const { agent, protocol, execution } = readRules(run);
  const { totals, ...summary } = summarySchema.parse(run.summary);
  return runSchema.parse({
    id: run.id,
    status: run.status,
    status_reason: run.statusReason,
    provenance: provenanceOf(run),
    suite: run.suite.name,
    suite_version: run.suite.version,
    model: run.model.label,
    model_slug: run.model.slug,
    type: run.model.type,
    size: run.model.size,
    revision: run.revision,
    scaffold: run.scaffold,
    agent,
    protocol: { ...protocol, hash: run.protocolHash },
    execution,
    table: run.tableKey,
    n_tasks: run.taskCount,
    phases: run.phases,
    repeats: run.repeats,
    ...summary,
    ...totals,
    created_at: run.createdAt.toISOString(),
    finished_at: run.finishedAt?.toISOString() ?? null,
  });
}

export const runsQuerySchema = pageQuerySchema.extend({
  suite: z.string().optional(),
  model: z.string().optional().describe("A model's label."),
  status: z.enum(RunStatus).optional(),
});

/** Newest first. */
export function listRuns(
  db: Queries,
  viewer: Viewer,
  query: z.infer<typeof runsQuerySchema>,
): Promise<Page<RunJson>> {
  const { suite, model, status } = query;
  const filter = {
    status,
    suite: { name: suite && storableText(suite) },
    model: { label: model && storableText(model) },
  };
  return readPage(query, async (window) => {
    const runs = await db.run.findMany({
      where: { AND: [filter, visibleRuns(viewer)] },
      include: { model: true, suite: true },
      orderBy: [{ createdAt: "desc" }, { id: "asc" }],
      ...window,
    });
    return runs.map(presentRun);
  });
}

export const operations: Operation[] = [
  {
    method: "get",
    path: "/api/v1/runs",
    summary: "Runs, newest first",
    query: runsQuerySchema,
    response: pageSchema(runSchema),
  },
  { method: "get", path: "/api/v1/runs/{id}", summary: "One run with its totals", response: runSchema },
  {
    method: "get",
    path: "/api/v1/runs/{id}/export",
    summary: "A run's results and traces, as a zip",
    contentType: "application/zip",
    response: z.file(),
  },
];
