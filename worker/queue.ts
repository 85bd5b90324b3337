import { EventEmitter } from "node:events";
import { Logger as QueueLogger, run, type Runner, type TaskList, type WorkerEvents } from "graphile-worker";
import type { Logger } from "pino";
import type { Store } from "@/lib/db/types";

/** On the embedded database a notification reaches only its sender, so polling does the waking. */
const POLL_MS = 500;

export interface ListenOptions {
  store: Store;
  log: Logger;
  concurrency: number;
  taskList: TaskList;
  /** Receives the id under which the queue locks this listener's jobs. */
  poolIds: string[];
}

export function listen({ store, log, concurrency, taskList, poolIds }: ListenOptions): Promise<Runner> {
  const events = new EventEmitter() as WorkerEvents;
  events.on("pool:create", ({ workerPool }) => poolIds.push(workerPool.id));
  return run({
    pgPool: store.pool,
    noPreparedStatements: true,
    noHandleSignals: true,
    parsedCronItems: [],
    pollInterval: POLL_MS,
    concurrency,
    taskList,
    events,
    // One poll for all slots, rather than one each.
    preset: { worker: { localQueue: { size: 1 } } },
    logger: new QueueLogger(() => (level, message) => {
      if (String(level) === "error") log.error(message);
      else log.debug(message);
    }),
  });
}
