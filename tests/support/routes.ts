import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "@/sandbox/package-root";

/** Each page and route handler under app/, as "GET /runs/[id]". */
export function listRoutes() {
  return readdirSync(packagePath("app"), { recursive: true, encoding: "utf8" })
    .flatMap((file) => {
      const [, folder, kind] = /^(.*)\/(page|route)\.[jt]sx?$/.exec(`/${file}`) ?? [];
      if (!kind || folder.includes("/_")) return [];
      const source = readFileSync(packagePath("app", file), "utf8");
      const methods =
        kind === "page" ? ["GET"] : source.match(/\b(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\b/g);
      return [...new Set(methods)].map((method) => `${method} ${folder || "/"}`);
    })
    .sort();
}

/** Server actions have no file of their own, so the build's list of them is read. */
export function listServerActions() {
  const manifest = packagePath(".next", "server", "server-reference-manifest.json");
  const { node, edge } = JSON.parse(readFileSync(manifest, "utf8"));
  return Object.keys({ ...node, ...edge });
}
