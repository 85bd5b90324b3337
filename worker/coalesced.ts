import type { JobContext } from "./job-group";

type Work = (context: JobContext) => Promise<void>;

/** A call during the work returns at once and earns one more round, so a burst of ended runs holds one slot. */
export function coalesced(work: Work): Work {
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
