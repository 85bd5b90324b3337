import { stepSchema, type Step } from "@/lib/agent/trace";
import type { Episode, Queries, Task } from "@/lib/db/types";
import type { NamedRun } from "@/lib/runs/read";
import { visibleRuns, type Viewer } from "@/lib/runs/visibility";
import { storableText } from "@/lib/text";

export type FullEpisode = Episode & { task: Task; run: NamedRun; steps: Step[] };

/** An episode's steps from number `from` on. */
export async function readSteps(db: Queries, episodeId: string, from = 1): Promise<Step[]> {
  const rows = await db.step.findMany({
    where: { episodeId, number: { gte: from } },
    orderBy: { number: "asc" },
  });
  return rows.map((row) => stepSchema.parse({ ...row, started_at: row.startedAt?.toISOString() ?? null }));
}

/** Null when there is no such episode, or the viewer may not see its run. */
export async function readEpisode(db: Queries, id: string, viewer: Viewer): Promise<FullEpisode | null> {
  const episode = await db.episode.findFirst({
    where: { id: storableText(id), run: visibleRuns(viewer) },
    include: { task: true, run: { include: { model: true, suite: true } } },
  });
  return episode && { ...episode, steps: await readSteps(db, episode.id) };
}
