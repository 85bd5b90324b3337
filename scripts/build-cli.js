// Bundles everything that runs outside Next.js into dist/, as plain JavaScript.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

// A file named NAME.entry.ts starts a process or a thread of its own, from dist/NAME.js.
const entries = ["cli", "lib", "sandbox", "worker"].flatMap((folder) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".entry.ts"))
    .map((file) => ({ in: join(folder, file), out: basename(file, ".entry.ts") })),
);

await build({
  entryPoints: entries,
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  logLevel: "warning",
});
