import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";

/** A zip as someone else made it: with links, mode 0600, and names that a careful writer would refuse. */
export async function zipOf(members: Record<string, string | { link: string }>) {
  const disguise = (name: string) => name.replaceAll("..", "§").replace(/^\//, "^");
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(members)) {
    const [text, mode] = typeof content === "string" ? [content, 0o100600] : [content.link, 0o120777];
    zip.addBuffer(Buffer.from(text), disguise(name), { mode });
  }
  zip.end();
  const bytes = await buffer(zip.outputStream);
  for (const name of Object.keys(members).filter((name) => name !== disguise(name))) {
    for (let at; (at = bytes.indexOf(disguise(name))) >= 0;) bytes.write(name, at);
  }
  return bytes;
}
