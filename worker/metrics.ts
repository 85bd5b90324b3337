import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";

export interface WorkerMetrics {
  registry: Registry;
  inProgress: Gauge;
  attempts: Histogram<"outcome">;
}

export function makeMetrics(): WorkerMetrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  return {
    registry,
    inProgress: new Gauge({
      name: "vloc_worker_episodes_in_progress",
      help: "Episodes that this worker holds.",
      registers: [registry],
    }),
    attempts: new Histogram({
      name: "vloc_worker_episode_seconds",
      help: "Attempts at an episode, by outcome: scored, error or released.",
      labelNames: ["outcome"],
      buckets: [1, 5, 15, 60, 300, 1800],
      registers: [registry],
    }),
  };
}
