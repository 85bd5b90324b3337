import type { Db, Suite } from "@/lib/db/types";
import { findSuite } from "./find";

/** Shows or hides every version of a suite, and with them their source and their runs. */
export async function setSuitePublic(db: Db, name: string, isPublic: boolean): Promise<Suite> {
  await db.suite.updateMany({ where: { name }, data: { isPublic } });
  return findSuite(db, name);
}
