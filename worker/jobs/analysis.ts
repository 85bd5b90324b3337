import { measureSnapshots } from "@/lib/stored-analysis/measure";
import { refreshAnalyses } from "@/lib/stored-analysis/refresh";
import type { JobContext, JobGroup } from "../job-group";

type Work = (context: JobContext) => Promise<void>;

/** A call during the work returns at once and earns one more round, so a burst of ended runs holds one slot. */
function coalesced(work: Work): Work {
  const rounds = new WeakMap<JobContext, { isWanted: boolean }>();
  return async (context) => {
    const running = rounds.get(context);
    if (running) return void (running.isWanted = true);
    const round = { isWanted: true };
    rounds.set(context, round);
    try {
      while (round.isWanted) {
        round.isWanted = false;
        await work(context);
      }
    } finally {
      rounds.delete(context);
    }
  };
}

const refresh = coalesced(async ({ store, log, signal }) => {
  for (const table of await refreshAnalyses(store.db, signal)) log.info({ table }, "analysis refreshed");
});

const measure = coalesced(async (context) => {
  const { store, log, signal } = context;
  const snapshots = await measureSnapshots(store, {
    signal,
    onFault: (snapshot, err) => log.warn({ snapshot, err }, "snapshot could not be measured"),
  });
  if (snapshots === 0) return;
  log.info({ snapshots }, "snapshots measured");
  await refresh(context);
});

/** Measuring a large suite takes minutes, and what needs no snapshot does not wait for it. */
async function update(context: JobContext): Promise<void> {
  await refresh(context);
  await measure(context);
}

// Upkeep catches what ends no run: publishing, deleting, renaming, and snapshots that arrive later.
export const analysisJobs: JobGroup = { onRunEnded: update, upkeep: update };
