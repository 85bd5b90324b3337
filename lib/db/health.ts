import { VlocError } from "@/lib/errors";
import type { Store } from "./types";

export async function checkDatabase({ pool }: Store): Promise<void> {
  await pool.query("SELECT 1").catch((cause: unknown) => {
    throw new VlocError("unavailable", "The database does not answer.", { cause });
  });
}
