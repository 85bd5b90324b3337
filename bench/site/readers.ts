import { setTimeout } from "node:timers/promises";
import type { TestHome } from "@/tests/support/home";
import { seedSuite } from "@/tests/support/suite";
import { timeRequest } from "./timing";

const SUITE = "sweep";

export interface Crowd {
  milliseconds: number[];
  failures: string[];
  /** Episodes that the sweep scored while the readers read. */
  scoredMeanwhile: number;
}

/** Each reader asks for every page in turn, and for the sweep's own, while a real baseline run writes. */
export async function readDuringSweep(
  home: TestHome,
  site: string,
  paths: string[],
  readers: number,
): Promise<Crowd> {
  const tasks = Array.from({ length: 20 }, (_, index) => ({
    key: `task${index}`,
    vulnerable: { "src/page.js": `html(input) // ${index}\n` },
    patched: { "src/page.js": `html(escape(input)) // ${index}\n` },
    labels: ["src/page.js"],
  }));
  await seedSuite(home, SUITE, tasks);
  const sweep = home.vloc([
    "run",
    "--suite",
    SUITE,
    "--baseline",
    "keyword",
    "--sandbox",
    "embedded",
    "--repeats",
    "100",
  ]);
  const where = { run: { suite: { name: SUITE } }, status: "scored" } as const;
  try {
    while ((await home.db.episode.count({ where })) === 0) {
      if (sweep.exitCode !== null) throw new Error(`The sweep did not start: ${(await sweep).stderr}`);
      await setTimeout(200);
    }
    const { runId } = await home.db.episode.findFirstOrThrow({ where });
    const all = [...paths, `/runs/${runId}`, `/?suite=${SUITE}`];
    const before = await home.db.episode.count({ where });
    const [milliseconds, failures]: [number[], string[]] = [[], []];
    await Promise.all(
      Array.from({ length: readers }, async (_, reader) => {
        for (const turn of all.keys()) {
          await timeRequest(site + all[(reader + turn) % all.length]).then(
            (elapsed) => milliseconds.push(elapsed),
            (error: unknown) => failures.push(String(error)),
          );
        }
      }),
    );
    return { milliseconds, failures, scoredMeanwhile: (await home.db.episode.count({ where })) - before };
  } finally {
    sweep.kill("SIGINT");
    await sweep;
  }
}
