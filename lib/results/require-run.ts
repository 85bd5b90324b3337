import type { Queries } from "@/lib/db/types";
import { unknownRun } from "@/lib/runs/model";
import { findRun, type NamedRun } from "@/lib/runs/read";
import { OPERATOR } from "@/lib/runs/visibility";

/** For the command line, which sees every run. */
export async function requireRun(db: Queries, id: string): Promise<NamedRun> {
  const run = await findRun(db, id, OPERATOR);
  if (!run) throw unknownRun(id);
  return run;
}
