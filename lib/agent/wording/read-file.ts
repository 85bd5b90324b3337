import { readFile, stat } from "node:fs/promises";
import { messageOf, VlocError } from "@/lib/errors";

const MAX_BYTES = 8 * 2 ** 20;

export async function readWordingFile(path: string): Promise<string> {
  try {
    const stats = await stat(path);
    if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error("it is not a file of at most 8 MB");
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (error) {
    throw new VlocError("invalid_input", `Cannot read the wording from ${path}: ${messageOf(error)}`);
  }
}
