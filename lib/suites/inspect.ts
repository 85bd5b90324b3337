import type { Store, Task } from "@/lib/db/types";
import { hasArchive } from "@/lib/snapshots/archive";
import { keepPatch } from "@/lib/snapshots/keep";
import { snapshotIdsOf } from "@/lib/snapshots/source";
import { auditSnapshots } from "./audit/snapshots";

export function hasSnapshots(home: string, task: Task): boolean {
  return snapshotIdsOf(task).every((id) => hasArchive(home, id));
}

/** Stores a task's patch and audits its snapshots, once. A snapshot that cannot be had leaves both for later. */
export async function inspectTask(store: Store, task: Task, signal?: AbortSignal): Promise<void> {
  await keepPatch(store, task, signal);
  if (await store.db.taskAudit.count({ where: { taskId: task.id } })) return;
  if (hasSnapshots(store.home, task)) await auditSnapshots(store, task);
}
