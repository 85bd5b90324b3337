import { rename } from "node:fs/promises";
import writeFileAtomic from "write-file-atomic";
import { archivePaths } from "./archive";
import { contentHash, totalBytes } from "./files";
import { hasTopFolder, normalize, possibleStamps, type Layout } from "./normalize";
import { withZip, type ZipMember } from "./read-zip";
import { contentHashOf } from "./source";

export interface Arrival {
  zipPath: string;
  /** GitHub wraps its archives in a folder; anything else is taken as flat first. */
  fromGithub: boolean;
  /** The commit that it should hold, where that is known. */
  commit?: string;
}

/** Checks a zip against a snapshot's hash and moves it into the store. Throws the reason if it is refused. */
export async function adoptZip(
  home: string,
  snapshotId: string,
  arrival: Arrival,
  signal?: AbortSignal,
): Promise<void> {
  const expected = contentHashOf(snapshotId);
  const layout = await withZip(arrival.zipPath, async (members) => {
    const hashes: string[] = [];
    for (const layout of await possibleLayouts(members, arrival)) {
      const hash = await contentHash(await normalize(members, layout), signal);
      if (expected === null || hash === expected) return layout;
      hashes.push(hash);
    }
    throw new Error(`its content hash is ${hashes[0]}, not ${expected}`);
  });
  const paths = archivePaths(home, snapshotId);
  await rename(arrival.zipPath, paths.zip);
  await writeFileAtomic(paths.layout, JSON.stringify(layout));
}

/** The likeliest first. */
async function possibleLayouts(members: ZipMember[], { fromGithub, commit }: Arrival): Promise<Layout[]> {
  const plain: Layout = { dropTopFolder: fromGithub };
  const stamped = (commit ? await possibleStamps(members, commit) : []).map((stamp) => ({ ...plain, stamp }));
  if (fromGithub) return [...stamped.slice(0, 1), plain, ...stamped.slice(1)];
  return [plain, ...stamped, ...(hasTopFolder(members) ? [{ dropTopFolder: true }] : [])];
}

/** The content hash and size of a flat zip. */
export function measureZip(path: string): Promise<{ hash: string; bytes: number }> {
  return withZip(path, async (members) => {
    const files = await normalize(members, { dropTopFolder: false });
    return { hash: await contentHash(files), bytes: totalBytes(files) };
  });
}
