import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, VlocError } from "@/lib/errors";
import { parseAdvisory, type Advisory } from "./advisory";

const MAX_ADVISORY_BYTES = 16 * 2 ** 20;

export async function readAdvisory(path: string): Promise<Advisory> {
  let json: unknown;
  try {
    if ((await stat(path)).size > MAX_ADVISORY_BYTES) throw new Error("it is larger than the limit of 16 MB");
    json = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path)));
  } catch (error) {
    throw new VlocError("invalid_input", `Cannot read ${path} as JSON in UTF-8 (${messageOf(error)}).`);
  }
  return parseAdvisory(json, path);
}

/** The JSON files at any depth, as GitHub's advisory database nests them. Hidden files are not advisories. */
export async function listAdvisories(folder: string): Promise<string[]> {
  const names = (await readdir(folder, { recursive: true }))
    .filter((name) => /\.json$/i.test(name) && !/(^|[/\\])\./.test(name))
    .sort();
  if (names.length === 0) throw new VlocError("invalid_input", `--advisory: ${folder} holds no .json file.`);
  return names.map((name) => join(folder, name));
}
