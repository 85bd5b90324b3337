import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { sum } from "simple-statistics";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import type { Store } from "@/lib/db/types";
import { messageOf, VlocError } from "@/lib/errors";
import { readEnvironment } from "@/lib/settings";
import type { Tree } from "@/sandbox/types";
import { archivePaths, withArchive } from "./archive";
import { ensureSnapshot } from "./fetch";
import { totalBytes, withoutHistory } from "./files";
import { lock, lockNow, withLock } from "./lock";
import { unpack } from "./unpack";

const BLOCK_BYTES = 4096;

const settingsSchema = z.object({ VLOC_CACHE_MB: z.coerce.number().nonnegative().default(8192) });

/** Written when unpacking starts, so that room is reserved, and again when it is done. Its mtime is the last use. */
const recordSchema = z.object({
  isComplete: z.boolean(),
  diskBytes: z.number(),
  bytes: z.number(),
  fileCount: z.number(),
  knownFile: z.string(),
});
type TreeRecord = z.infer<typeof recordSchema>;

export interface HeldTree {
  tree: Tree;
  /** Lets the cache evict it again. */
  release: () => void;
}

export function cacheLimitBytes(): number {
  return readEnvironment(settingsSchema).VLOC_CACHE_MB * 2 ** 20;
}

/** A snapshot unpacked on this machine, fetched if need be. No process evicts it before `release`. */
export async function acquireTree(store: Store, snapshotId: string, signal?: AbortSignal): Promise<HeldTree> {
  await ensureSnapshot(store, snapshotId, signal);
  const directory = join(store.home, "trees", snapshotId);
  const release = await lock(`${directory}.in-use`, "shared", signal);
  try {
    const { bytes, fileCount, knownFile } =
      completeRecord(directory) ??
      (await withLock(`${directory}.unpacking`, signal, async () => {
        return completeRecord(directory) ?? unpackTree(store.home, snapshotId, directory, signal);
      }));
    utimesSync(`${directory}.json`, new Date(), new Date());
    return { tree: { directory, bytes, fileCount, knownFile }, release };
  } catch (error) {
    release();
    throw error;
  }
}

function readRecord(directory: string): TreeRecord | null {
  try {
    return recordSchema.parse(JSON.parse(readFileSync(`${directory}.json`, "utf8")));
  } catch {
    // Never unpacked, or just evicted by another process.
    return null;
  }
}

function completeRecord(directory: string): TreeRecord | null {
  const record = readRecord(directory);
  return record?.isComplete && existsSync(join(directory, record.knownFile)) ? record : null;
}

function writeRecord(directory: string, record: TreeRecord): Promise<void> {
  return writeFileAtomic(`${directory}.json`, JSON.stringify(record), { fsync: false });
}

async function unpackTree(
  home: string,
  id: string,
  directory: string,
  signal?: AbortSignal,
): Promise<TreeRecord> {
  const limitBytes = cacheLimitBytes();
  try {
    return await withArchive(home, id, async (all) => {
      const files = withoutHistory(all);
      const [first] = files;
      if (!first) throw new Error("it holds only a .git folder");
      const diskBytes = sum(files.map(({ size }) => Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES));
      const record = { diskBytes, bytes: totalBytes(files), fileCount: files.length, knownFile: first.path };
      await writeRecord(directory, { ...record, isComplete: false });
      await evictDownTo(join(home, "trees"), limitBytes);
      await rm(directory, { recursive: true, force: true });
      await unpack(files, directory, signal);
      await writeRecord(directory, { ...record, isComplete: true });
      return { ...record, isComplete: true };
    });
  } catch (error) {
    signal?.throwIfAborted();
    throw new VlocError(
      "unavailable",
      `Cannot unpack ${archivePaths(home, id).zip} (${messageOf(error)}): free disk space or, if the file is damaged, delete it.`,
    );
  }
}

/** Removes the trees that were used longest ago. Those in use stay, even if that leaves the cache too large. */
async function evictDownTo(folder: string, limitBytes: number): Promise<void> {
  const trees = readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(folder, basename(name, ".json")))
    .map((directory) => ({
      directory,
      record: readRecord(directory),
      usedAt: statSync(`${directory}.json`, { throwIfNoEntry: false })?.mtimeMs ?? 0,
    }))
    .sort((a, b) => a.usedAt - b.usedAt);
  let excess = sum(trees.map(({ record }) => record?.diskBytes ?? 0)) - limitBytes;
  for (const { directory, record } of trees) {
    if (excess <= 0) return;
    if (record && (await evictIfIdle(directory, record))) excess -= record.diskBytes;
  }
}

async function evictIfIdle(directory: string, record: TreeRecord): Promise<boolean> {
  const unlock = lockNow(`${directory}.in-use`, "exclusive");
  if (!unlock) return false;
  try {
    // A process that dies half-way through must not leave half a tree that looks whole.
    await writeRecord(directory, { ...record, isComplete: false });
    await rm(directory, { recursive: true, force: true });
    await rm(`${directory}.json`);
    return true;
  } finally {
    unlock();
  }
}
