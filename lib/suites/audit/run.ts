import type { Store, Suite } from "@/lib/db/types";
import { ensureSnapshots } from "@/lib/snapshots/fetch";
import {
  eachTask,
  readTasks,
  selectTasks,
  type LongWork,
  type TaskFailure,
  type TaskSelection,
} from "../each-task";
import { hasSnapshots } from "../inspect";
import { readAudit, type Audit } from "./read";
import { auditSnapshots } from "./snapshots";

export interface AuditOptions extends TaskSelection, LongWork {
  /** Whether to fetch the chosen tasks' snapshots that this machine lacks. */
  fetch?: boolean;
}

/** Audits the snapshots at hand afresh, and returns all that is known of the suite. */
export async function auditSuite(
  store: Store,
  suite: Suite,
  options: AuditOptions = {},
): Promise<Audit & { failures: TaskFailure[] }> {
  const chosen = selectTasks(await readTasks(store.db, suite), options);
  const tasks = chosen.filter((task) => options.fetch || hasSnapshots(store.home, task));
  const failures = await eachTask(tasks, options, async (task) => {
    await ensureSnapshots(store, task, options.signal);
    await auditSnapshots(store, task);
  });
  return { ...(await readAudit(store.db, suite.id)), failures };
}
