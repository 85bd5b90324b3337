import { Text } from "@/components/episode/text";
import { Metric, Metrics } from "@/components/ui/metric";
import { benchmarkNamed } from "@/lib/benchmarks";
import { runUrl } from "@/lib/episodes/filter";
import { formatScore } from "@/lib/format";
import type { BenchmarkView } from "./types";

/** For a benchmark without a view of its own: the headline figures, and the answer as it was submitted. */
export const plainView: BenchmarkView = {
  Verdict: ({ score, answer }) => (
    <>
      <p className="mb-2 text-base">This answer scored {formatScore(score.score)}.</p>
      <Text className="font-mono text-xs" text={JSON.stringify(answer)} />
    </>
  ),
  Totals: ({ runId, protocol, totals }) => (
    <Metrics>
      {benchmarkNamed(protocol.benchmark)
        .headline(totals)
        .map(({ label, value }) => (
          <Metric
            key={label}
            label={label}
            value={formatScore(value)}
            explanation="Over the scored episodes."
            href={runUrl(runId, { outcome: "scored" })}
          />
        ))}
    </Metrics>
  ),
  failureClasses: {},
  phaseLabel: () => "Vulnerable",
};
