import { connection } from "next/server";
import { openStore } from "@/lib/db/store";
import type { Store } from "@/lib/db/types";

// Next loads this module once per bundle; the process should still hold one pool.
const shared = globalThis as { vlocStore?: Promise<Store> };

export async function getStore(): Promise<Store> {
  await connection();
  shared.vlocStore ??= openStore().catch((error: unknown) => {
    delete shared.vlocStore;
    throw error;
  });
  return shared.vlocStore;
}
