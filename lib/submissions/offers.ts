import { benchmarkNamed } from "@/lib/benchmarks";
import type { Phase, Protocol } from "@/lib/benchmarks/protocol";
import type { Queries } from "@/lib/db/types";
import type { Viewer } from "@/lib/runs/visibility";
import { listSuites } from "@/lib/suites/find";
import { episodeTokens, type Tokens } from "./estimate";

export interface Offer {
  suite: string;
  taskCount: number;
  episodeTokens: Tokens;
  /** One for each VulnGym task; otherwise a single one, whose `task` is null. */
  variants: { task: Protocol["task"]; episodes: Record<Phase, number> }[];
}

/** The suites that the form offers, smallest first, with what it needs to count episodes. */
export async function readOffers(db: Queries, viewer: Viewer): Promise<Offer[]> {
  const ids = (await listSuites(db, viewer)).map(({ id }) => id);
  const suites = await db.suite.findMany({
    where: { id: { in: ids }, tasks: { some: {} } },
    include: { tasks: true },
    orderBy: [{ tasks: { _count: "asc" } }, { name: "asc" }],
  });
  return suites.map(({ name, benchmark: benchmarkName, tasks }) => {
    const benchmark = benchmarkNamed(benchmarkName);
    const variants = benchmark.variantTasks.map((task) => {
      const variant = benchmark.variant({ task });
      const episodes = { a: 0, b: 0 };
      for (const { phase } of tasks.flatMap((one) => benchmark.questions(one, variant))) episodes[phase]++;
      return { task, episodes };
    });
    return {
      suite: name,
      taskCount: tasks.length,
      episodeTokens: episodeTokens(benchmark.budgets),
      variants,
    };
  });
}
