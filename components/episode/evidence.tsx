import type { ReactNode } from "react";
import { REACHES, reachOf } from "@/lib/analysis/facts/schema";
import type { Phase } from "@/lib/benchmarks/protocol";
import type { Examination } from "@/lib/episodes/examine";
import { Timeline } from "./timeline";

export function Evidence({
  examination: { facts, steps },
  phase,
}: {
  examination: Examination;
  phase: Phase;
}): ReactNode {
  if (!facts) return null;
  const files = facts.labelled_files
    .map((file) => ({ ...file, reach: reachOf(file) }))
    .sort((a, b) => REACHES.indexOf(b.reach) - REACHES.indexOf(a.reach));
  return (
    <Timeline
      phase={phase}
      files={files}
      stepCount={steps.length}
      isLowerBound={facts.unrecorded_commands > 0}
    />
  );
}
