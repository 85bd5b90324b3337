import { benchmarkNamed } from "@/lib/benchmarks";
import { protocolSchema, type Protocol } from "@/lib/benchmarks/protocol";
import type { Benchmark } from "@/lib/benchmarks/types";
import { wordingSchema, type Wording } from "@/lib/benchmarks/wording";
import type { Model, Queries, Run, Suite } from "@/lib/db/types";
import { storableText } from "@/lib/text";
import { agentSchema, executionSchema, type Agent, type Execution } from "./schemas";
import { visibleRuns, type Viewer } from "./visibility";

export type NamedRun = Run & { model: Model; suite: Suite };

/** Null when there is no such run, or the viewer may not see it. */
export function findRun(db: Queries, id: string, viewer: Viewer): Promise<NamedRun | null> {
  return db.run.findFirst({
    where: { AND: [{ id: storableText(id) }, visibleRuns(viewer)] },
    include: { model: true, suite: true },
  });
}

export interface Rules {
  agent: Agent;
  benchmark: Benchmark;
  protocol: Protocol;
  wording: Wording | null;
  execution: Execution;
}

/** A run's JSON columns, checked. */
export function readRules(run: Pick<Run, "agent" | "protocol" | "wording" | "execution">): Rules {
  const protocol = protocolSchema.parse(run.protocol);
  return {
    agent: agentSchema.parse(run.agent),
    benchmark: benchmarkNamed(protocol.benchmark),
    protocol,
    wording: run.wording === null ? null : wordingSchema.parse(JSON.parse(run.wording)),
    execution: executionSchema.parse(run.execution),
  };
}
