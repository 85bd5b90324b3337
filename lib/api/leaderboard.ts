import { z } from "zod";
import { protocolSchema } from "@/lib/benchmarks/protocol";
import type { Queries } from "@/lib/db/types";
import { VlocError } from "@/lib/errors";
import { modelPerformanceSchema } from "@/lib/formats/model-performance";
import { type Board, readBoard, taskCountOf } from "@/lib/leaderboard/board";
import type { Entry } from "@/lib/leaderboard/entry";
import { falseAlarmRate, METRIC_KEYS, METRICS, RATES, tabulate } from "@/lib/leaderboard/metrics";
import { type View, viewSchema } from "@/lib/leaderboard/view";
import { PROVENANCES } from "@/lib/runs/schemas";
import type { Operation } from "./operation";

const figure = z.number().nullable();
const range = z.object({ low: z.number(), high: z.number() }).nullable();

const itemSchema = z.object({
  rank: z.number().int().nullable(),
  rank_range: range.describe("The ranks that it takes in 95% of the resamples"),
  model: z.string(),
  slug: z.string(),
  type: z.string().nullable(),
  size: z.string().nullable(),
  provenance: z.enum(PROVENANCES),
  ...tabulate(METRIC_KEYS, (key) => figure.describe(METRICS[key].explanation)),
  false_positive_rate: figure,
  intervals: z
    .object(tabulate(RATES, () => range))
    .nullable()
    .describe("95%, by resampling repositories; null without episodes"),
  n_tasks: z.number().int().nullable(),
  run_id: z.string().nullable(),
  repeats: z.number().int().nullable(),
  protocol: protocolSchema.nullable(),
  source: z.string().nullable().describe("Where reported figures were published"),
  self_declared: z.boolean().describe("The model's name, type and size are a submitter's word"),
  unranked_reason: z.string().nullable(),
});
export type LeaderboardItem = z.infer<typeof itemSchema>;

const leaderboardSchema = z.object({
  items: z.array(itemSchema).describe("The ranked entries"),
  next_cursor: z.null(),
  unranked: z.array(itemSchema),
  suite: z.string(),
  table: z.string().nullable(),
  slice: z.array(z.string()).describe("The cuts that were applied, in words"),
  tables: z.array(z.object({ key: z.string(), label: z.string() })),
});
export type Leaderboard = z.infer<typeof leaderboardSchema>;

export function itemOf(entry: Entry, board: Board): LeaderboardItem {
  const { rank, model, slug, type, size, provenance, figures, intervals, run } = entry;
  return {
    rank,
    rank_range: entry.rankRange,
    ...{ model, slug, type, size, provenance, ...figures },
    false_positive_rate: falseAlarmRate(figures),
    intervals,
    n_tasks: taskCountOf(board),
    run_id: run?.id ?? null,
    repeats: run?.repeats ?? null,
    protocol: run?.protocol ?? null,
    source: entry.published?.source ?? null,
    self_declared: run?.isSelfDeclared ?? false,
    unranked_reason: entry.unrankedReason,
  };
}

export function leaderboardOf(board: Board): Leaderboard {
  return {
    items: board.entries.map((entry) => itemOf(entry, board)),
    next_cursor: null,
    unranked: board.unranked.map((entry) => itemOf(entry, board)),
    suite: board.suite.name,
    table: board.table?.key ?? null,
    slice: board.cuts,
    tables: board.tables.map(({ key, label }) => ({ key, label })),
  };
}

/** A page falls back to the default suite; a program must not be handed another suite's figures. */
export async function readExactBoard(db: Queries, view: View): Promise<Board> {
  const board = await readBoard(db, view);
  if (view.suite === board.view.suite) return board;
  const names = board.suites.map(({ name }) => name).join(", ");
  throw new VlocError(
    "not_found",
    `No suite named ${view.suite} is ranked by File F1; choose from ${names}.`,
  );
}

export const EXPORT_FORMATS = ["csv", "markdown", "json"] as const;
export const exportQuerySchema = viewSchema.extend({ format: z.enum(EXPORT_FORMATS).default("csv") });

export const operations: Operation[] = [
  {
    method: "get",
    path: "/api/v1/leaderboard",
    summary: "One table of the leaderboard, sliced, filtered and sorted as on the page",
    query: viewSchema,
    response: leaderboardSchema,
  },
  {
    method: "get",
    path: "/api/v1/leaderboard/export",
    summary: "The same view as a CSV, Markdown or JSON file",
    query: exportQuerySchema,
    contentType: "text/csv",
    response: z.string(),
  },
  {
    method: "get",
    path: "/model-performance.json",
    summary: "The ranked entries in the reference leaderboard's format",
    query: viewSchema.pick({ suite: true, table: true }),
    response: modelPerformanceSchema,
  },
];
