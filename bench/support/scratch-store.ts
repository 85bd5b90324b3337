import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { prepareStore } from "@/lib/db/prepare";
import type { Store } from "@/lib/db/types";
import { stopEmbedded } from "@/tests/support/home";

/** Lends an empty home with the embedded database, as a new user has it. */
export async function withScratchStore(work: (store: Store) => Promise<void>): Promise<void> {
  const home = await mkdtemp(join(tmpdir(), "vloc-bench-"));
  const store = await prepareStore({ home, databaseUrl: null });
  try {
    await work(store);
  } finally {
    await store.close();
    await stopEmbedded(home);
    await rm(home, { recursive: true });
  }
}
