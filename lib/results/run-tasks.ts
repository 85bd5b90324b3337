import type { Queries } from "@/lib/db/types";

/** The ids of a run's declared tasks, in the suite's order. */
export async function runTaskKeys(db: Queries, runId: string): Promise<string[]> {
  const tasks = await db.task.findMany({
    where: { episodes: { some: { runId } } },
    select: { key: true },
    orderBy: { position: "asc" },
  });
  return tasks.map(({ key }) => key);
}
