// Peak memory of the command that downloads, checks and unpacks a task, at two sizes of snapshot.
// Usage: npx tsx bench/sync-memory.ts
import { createCipheriv, createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { execa } from "execa";
import { note, print, printTable } from "@/cli/output";
import { contentHash, inCodePointOrder, type ArchiveFile } from "@/lib/snapshots/files";
import { snapshotIdOf } from "@/lib/snapshots/source";
import { writeZip } from "@/lib/snapshots/write-zip";
import { writeManifest } from "@/lib/suites/manifest/write";
import { packagePath } from "@/sandbox/package-root";
import { startFileServer } from "@/tests/support/file-server";
import { withScratchStore } from "./support/scratch-store";

const MB = 2 ** 20;
const LIMIT_MB = 400;
const FILE_BYTES = 2 ** 14;
const LABEL = "src/handler.go";

/** A quarter of it is noise, so that it compresses about as source code does. */
function* contentOf(path: string, size: number): Iterable<Buffer> {
  const noise = createCipheriv("aes-128-ctr", createHash("md5").update(path).digest(), Buffer.alloc(16));
  for (let written = 0; written < size; written += FILE_BYTES) {
    const chunk = Buffer.alloc(FILE_BYTES, "if err != nil {\n\treturn err\n}\n");
    noise.update(Buffer.alloc(FILE_BYTES / 4)).copy(chunk);
    yield chunk;
  }
}

/** Many small files, and one that holds a fifth of the bytes. */
function filesOf(megabytes: number, labelText: string): ArchiveFile[] {
  const file = (path: string, size: number, read = () => contentOf(path, size)): ArchiveFile => ({
    path,
    size,
    fingerprint: path,
    read: () => Readable.from(read()),
  });
  const small = Array.from({ length: (megabytes * MB * 0.8) / FILE_BYTES }, (_, index) =>
    file(`pkg/module-${index % 500}/internal/file-${index}.go`, FILE_BYTES),
  );
  const label = file(LABEL, labelText.length, () => [Buffer.from(labelText)]);
  return inCodePointOrder([...small, label, file("assets/large.bin", megabytes * MB * 0.2)]);
}

async function peakOf(args: string[], env: Record<string, string>): Promise<number> {
  const report = join(env.VLOC_HOME ?? "", "peak");
  const onExit = `import { writeFileSync } from "node:fs";
    process.on("exit", () => writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS)));`;
  const node = [process.execPath, `--import=data:text/javascript,${encodeURIComponent(onExit)}`];
  // A child's peak starts at its parent's size, so a small shell stands between the two.
  await execa("sh", ["-c", '"$@"; exit $?', "sh", ...node, packagePath("bin", "vloc.js"), ...args], { env });
  return Number(await readFile(report, "utf8")) / 1024;
}

async function measure(home: string, megabytes: number): Promise<{ files: number; peaks: number[] }> {
  const github = await startFileServer();
  const repository = `example/size-${megabytes}`;
  async function publish(commit: string, files: ArchiveFile[]) {
    const zip = join(home, `${commit}.zip`);
    await writeZip(
      zip,
      files.map((file) => ({ ...file, path: `top/${file.path}` })),
    );
    github.routes[`/${repository}/archive/${commit}.zip`] = (_, response) =>
      createReadStream(zip).pipe(response);
    return { id: snapshotIdOf(await contentHash(files)), source: { kind: "local" as const } };
  }
  try {
    note(`Making two snapshots of ${megabytes} MB.`);
    const details = { vulnerable_commit: "a".repeat(40), patched_commit: "b".repeat(40) };
    const files = filesOf(megabytes, "vulnerable\n");
    const vulnerable = await publish(details.vulnerable_commit, files);
    const patched = await publish(details.patched_commit, filesOf(megabytes, "patched\n"));
    const task = { key: `mb${megabytes}`, repository, ecosystem: "go", labelledFiles: [LABEL] };
    const manifest = join(home, "manifest.csv");
    await writeFile(manifest, writeManifest([{ ...task, vulnerable, patched, details }]));

    note("Syncing and unpacking them.");
    const env = { VLOC_HOME: home, VLOC_GITHUB_URL: github.url, DATABASE_URL: "" };
    const sync = await peakOf(["tasks", "sync", task.key, "--manifest", manifest], env);
    const unpack = await peakOf(
      ["tasks", "checkout", task.key, join(home, "unpacked"), "--phases", "a"],
      env,
    );
    return { files: files.length, peaks: [sync, unpack] };
  } finally {
    github.close();
  }
}

await withScratchStore(async ({ home }) => {
  const [small, large] = [await measure(home, 5), await measure(home, 550)];
  printTable(
    ["Snapshot", "Files", "Peak while syncing", "Peak while unpacking"],
    Object.entries({ "5 MB": small, "550 MB": large }).map(([size, { files, peaks }]) => [
      size,
      String(files),
      ...peaks.map((peak) => `${peak.toFixed(0)} MB`),
    ]),
  );
  const peak = Math.max(...large.peaks);
  print(`110 times the size takes ${(peak / Math.max(...small.peaks)).toFixed(2)} times the memory.`);
  print(`Under ${LIMIT_MB} MB: ${peak < LIMIT_MB ? "met" : "MISSED"}.`);
  if (peak >= LIMIT_MB) process.exitCode = 1;
});
