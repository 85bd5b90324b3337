import { statSync } from "node:fs";
import { join } from "node:path";
import { SandboxError, type Tree } from "./types";

/** Differs when the snapshot was removed and unpacked again at the same path. Null while it is gone. */
export function treeIdentity({ directory, knownFile }: Tree): string | null {
  try {
    return [directory, join(directory, knownFile)]
      .map((path) => statSync(path, { bigint: true }))
      .map(({ ino, birthtimeNs }) => `${ino}@${birthtimeNs}`)
      .join(" ");
  } catch {
    return null;
  }
}

/** Returns a check that the snapshot is still the one that was opened: an emptied folder looks like clean code. */
export function watchTree(tree: Tree): () => void {
  const opened = treeIdentity(tree);
  return () => {
    if (treeIdentity(tree) === opened) return;
    throw new SandboxError(`The snapshot in ${tree.directory} was removed while in use: resume the run.`);
  };
}

export function assertTreeExists(tree: Tree): void {
  if (treeIdentity(tree) !== null) return;
  throw new SandboxError(
    `The snapshot in ${tree.directory} lacks ${tree.knownFile}: delete that folder, so that it is unpacked again.`,
  );
}
