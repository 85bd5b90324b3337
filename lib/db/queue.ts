import type { JsonObject } from "@/lib/agent/trace";
import type { Queries } from "./types";

/** Asks a worker to run a job. A `key` replaces a waiting job with the same key. */
export async function enqueue(db: Queries, name: string, payload: JsonObject, key?: string): Promise<void> {
  await db.$executeRaw`
    SELECT graphile_worker.add_job(
      ${name}, ${JSON.stringify(payload)}::json, max_attempts => 3, job_key => ${key ?? null}
    )`;
}

/** Frees the jobs that these runners hold. Only for runners that have ended. */
export async function unlockJobs(db: Queries, poolIds: readonly string[]): Promise<void> {
  await db.$executeRaw`SELECT graphile_worker.force_unlock_workers(${poolIds}::text[])`;
}
