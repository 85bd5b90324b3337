import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function nearestPackage(folder: string): string {
  if (existsSync(join(/* turbopackIgnore: true */ folder, "package.json"))) return folder;
  if (dirname(folder) === folder) throw new Error("The vloc-leaderboard package folder was not found.");
  return nearestPackage(dirname(folder));
}

/** A file shipped with the package. Next's bundle cannot tell where it lies, so `vloc serve` says. */
export function packagePath(...segments: string[]): string {
  const root = process.env.VLOC_PACKAGE_ROOT ?? nearestPackage(dirname(fileURLToPath(import.meta.url)));
  return join(/* turbopackIgnore: true */ root, ...segments);
}
