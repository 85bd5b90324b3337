import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { afterAll } from "vitest";
import { packagePath } from "@/sandbox/package-root";
import type { SandboxKind, Tree } from "@/sandbox/types";
import { hasBubblewrap, hasDocker } from "./needs";

export const HAS_SANDBOX = { docker: hasDocker, bubblewrap: hasBubblewrap, embedded: true };

/** Returns a maker of unpacked snapshots, which are removed after the file's tests. */
export function useTrees() {
  const folder = mkdtempSync(join(tmpdir(), "vloc-trees-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (files: Record<string, string | Buffer>, directory = mkdtempSync(join(folder, "tree-"))): Tree => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(directory, path)), { recursive: true });
      writeFileSync(join(directory, path), content);
    }
    chmodSync(directory, 0o755);
    const paths = Object.keys(files);
    const bytes = Object.values(files).reduce((sum, content) => sum + Buffer.byteLength(content), 0);
    return { directory, bytes, fileCount: paths.length, knownFile: paths[0] };
  };
}

/** Starts sandbox-owner.ts, behind the programs of `prefix`. */
export function startOwner(
  kind: SandboxKind,
  tree: Tree,
  commands: string[],
  { prefix = [] as string[], env = {}, commandTimeoutMs = 60_000 } = {},
) {
  const script = packagePath("tests/support/sandbox-owner.ts");
  const [program, ...args] = [...prefix, process.execPath, "--import", "tsx", script];
  return execa(program, [...args, JSON.stringify({ kind, tree, commands, commandTimeoutMs })], {
    reject: false,
    env,
  });
}
