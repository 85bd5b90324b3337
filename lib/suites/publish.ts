import type { Db, Suite } from "@/lib/db/types";
import { findSuite } from "./find";

/**
 * Shows or hides a suite's versions, and with them their source and their runs. One with code that the current
 * version lacks is not shown, since its task may have been removed to keep it secret.
 */
export async function setSuitePublic(db: Db, name: string, isPublic: boolean): Promise<Suite> {
  const { id: suiteId } = await findSuite(db, name);
  const within = { tasks: { every: { vulnerableSnapshot: { vulnerableIn: { some: { suiteId } } } } } };
  await db.suite.updateMany({ where: { name, ...(isPublic && within) }, data: { isPublic } });
  return findSuite(db, name);
}
