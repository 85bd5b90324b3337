import { EventEmitter, once } from "node:events";
import { Logger as QueueLogger, run, type Task, type WorkerEvents } from "graphile-worker";
import pLimit from "p-limit";
import pRetry from "p-retry";
import type { Logger } from "pino";
import { unlockJobs } from "@/lib/db/queue";
import type { Store } from "@/lib/db/types";
import { repeatEvery } from "@/lib/runs/execution/repeat";

/** On the embedded database a notification reaches only its sender, so polling does the waking. */
const POLL_MS = 500;

export interface ListenOptions {
  store: Store;
  log: Logger;
  concurrency: number;
  taskList: Record<string, Task>;
  /** Receives the ids under which the queue locks this listener's jobs. */
  poolIds: string[];
}

interface Runner {
  /** It has met a fault of its own, not of a job, or was told to stop. */
  spent: Promise<unknown>;
  /** Waits for its jobs in progress, then frees any that it left locked. */
  retire(): Promise<void>;
}

/**
 * Takes jobs until the function that comes back is called, which waits for those in progress.
 * After a lost connection a runner may hold jobs that it does not know of, or never poll again, so it is replaced.
 */
export async function listen(options: ListenOptions): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  const onError = (err: unknown): void => options.log.warn({ err }, "queue unavailable");
  // A new runner shares the slots with the jobs that the last one is still finishing.
  const inSlot = pLimit(options.concurrency);
  const tasks = Object.entries(options.taskList).map(([name, task]): [string, Task] => [
    name,
    (...given) => inSlot(task, ...given),
  ]);
  const start = (): Promise<Runner> =>
    startRunner({ ...options, taskList: Object.fromEntries(tasks) }, stopping.signal);

  let first: Runner | null = await start();
  let retired: Promise<unknown> = Promise.resolve();
  async function useUpRunner(): Promise<void> {
    const runner = first ?? (await start());
    first = null;
    await runner.spent;
    retired = Promise.all([retired, runner.retire().catch(onError)]);
  }

  const stopReplacing = repeatEvery(POLL_MS, useUpRunner, onError, { atOnce: true });
  return async () => {
    stopping.abort();
    await stopReplacing();
    await retired;
  };
}

async function startRunner(
  { store, log, concurrency, taskList, poolIds }: ListenOptions,
  stopping: AbortSignal,
): Promise<Runner> {
  const events = new EventEmitter() as WorkerEvents;
  const ownIds: string[] = [];
  events.on("pool:create", ({ workerPool: { id } }) => {
    ownIds.push(id);
    poolIds.push(id);
  });
  const fault = new AbortController();
  const runner = await run({
    pgPool: store.pool,
    noPreparedStatements: true,
    noHandleSignals: true,
    parsedCronItems: [],
    pollInterval: POLL_MS,
    concurrency,
    taskList,
    events,
    preset: {
      worker: {
        // One poll for all slots, rather than one each.
        localQueue: { size: 1 },
        // Outside a batch nothing awaits these writes, and a lost connection would end the process.
        completeJobBatchDelay: 0,
        failJobBatchDelay: 0,
      },
    },
    logger: new QueueLogger(() => (level, message, meta) => {
      if (String(level) !== "error") return log.debug(message);
      log.error(message);
      // A failed poll has no event; the log is the only sign of it.
      if (!meta?.failure) fault.abort();
    }),
  });
  return {
    spent: stopping.aborted
      ? Promise.resolve()
      : once(stopping, "abort", { signal: fault.signal }).catch(() => {}),
    async retire() {
      // It refuses when it has stopped by itself.
      await runner.stop().catch(() => {});
      await runner.promise;
      await pRetry(() => unlockJobs(store.db, ownIds), {
        retries: Infinity,
        maxTimeout: 5000,
        shouldRetry: () => !stopping.aborted,
      });
    },
  };
}
