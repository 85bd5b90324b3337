import type { Advisory } from "@/lib/benchmarks/vulngym/advisory";
import { type Matcher, matches } from "@/lib/benchmarks/vulngym/location";
import { findAsked } from "@/lib/benchmarks/vulngym/questions";
import { readAnswer, scoreAnswer } from "@/lib/benchmarks/vulngym/score";
import { type AdvisoryFilter, selectAdvisories } from "@/lib/benchmarks/vulngym/select";
import { type Breakdown, breakdownOf } from "@/lib/benchmarks/vulngym/totals";
import { type Assignment, assignFindings } from "./assign";
import type { FindingLine } from "./data";

/** T1's figures for a file of findings: the same that importing it would give. */
export function scoreFindings(
  advisories: readonly Advisory[],
  lines: readonly FindingLine[],
  { filter = {}, matcher = matches }: { filter?: AdvisoryFilter; matcher?: Matcher } = {},
): { figures: Breakdown; assignment: Assignment } {
  const selected = selectAdvisories(advisories, filter);
  const asked = new Set(selected.map(({ report_id }) => report_id));
  const assignment = assignFindings(advisories, lines, asked, matcher);
  const episodes = selected.map((advisory) => {
    const answer = { ...readAnswer(null), ...assignment.byAdvisory.get(advisory.report_id) };
    return scoreAnswer(advisory, findAsked(advisory, ""), answer, matcher).metrics;
  });
  return { figures: breakdownOf(episodes), assignment };
}
