// The register of processes that execute episodes.
import { hostname } from "node:os";
import type { Db, Queries, Worker } from "@/lib/db/types";
import { LEASE_SECONDS, reclaimEpisodes } from "./lease";
import { stopRun } from "./settle";

export type Presence = Pick<
  Worker,
  "id" | "shared" | "slots" | "sandboxes" | "queuePoolIds" | "freeDiskBytes"
>;

/** Times are the database's, so that machines need not agree on theirs. */
export async function announce(db: Db, worker: Presence): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "Worker" (id, shared, host, pid, slots, sandboxes, "queuePoolIds", "freeDiskBytes")
    VALUES (${worker.id}, ${worker.shared}, ${hostname()}, ${process.pid}, ${worker.slots},
      ${worker.sandboxes}, ${worker.queuePoolIds}, ${worker.freeDiskBytes})
    ON CONFLICT (id) DO UPDATE SET "seenAt" = now(), sandboxes = excluded.sandboxes,
      "queuePoolIds" = excluded."queuePoolIds", "freeDiskBytes" = excluded."freeDiskBytes"`;
}

/** The shared workers that are alive. */
export function liveWorkers(db: Queries): Promise<Worker[]> {
  return db.$queryRaw<Worker[]>`
    SELECT * FROM "Worker" WHERE shared AND "seenAt" > now() - make_interval(secs => ${LEASE_SECONDS})
    ORDER BY "startedAt"`;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Frees what dead processes held. One on this host is known to be dead at once; others, when they fall silent. */
export async function buryDeadWorkers(db: Db): Promise<void> {
  const workers = await db.$queryRaw<(Worker & { silent: boolean })[]>`
    SELECT *, "seenAt" <= now() - make_interval(secs => ${LEASE_SECONDS}) AS silent FROM "Worker"`;
  const dead = workers.filter(({ silent, host, pid }) => silent || (host === hostname() && !isRunning(pid)));
  const ids = dead.map(({ id }) => id);
  await reclaimEpisodes(db, ids);
  if (dead.length === 0) return;

  const pools = dead.flatMap(({ queuePoolIds }) => queuePoolIds);
  await db.$executeRaw`SELECT graphile_worker.force_unlock_workers(${pools}::text[])`;
  for (const { id } of await db.run.findMany({ where: { ownerId: { in: ids } }, select: { id: true } })) {
    await stopRun(db, id, "incomplete", "Its `vloc run` process died. Repeat the command with --resume.");
  }
  await db.worker.deleteMany({ where: { id: { in: ids } } });
}
