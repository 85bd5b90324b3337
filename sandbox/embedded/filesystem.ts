import { lstatSync, opendirSync, type Stats } from "node:fs";
import { join, posix } from "node:path";
import { InMemoryFs, MountableFs, OverlayFs } from "just-bash";
import { MAX_OUTPUT_BYTES } from "../output";
import { REPOSITORY_PATH } from "../types";

/** The snapshot, read-only, and around it an empty system in memory. */
export class SandboxFs extends MountableFs {
  constructor(private readonly directory: string) {
    const base = new InMemoryFs();
    base.mkdirSync("/tmp");
    const filesystem = new OverlayFs({
      root: directory,
      mountPoint: "/",
      readOnly: true,
      maxFileReadSize: MAX_OUTPUT_BYTES,
    });
    super({ base, mounts: [{ mountPoint: REPOSITORY_PATH, filesystem }] });
  }

  /** In the disk's order, as real programs get it: that decides what `grep -r … | head` shows. */
  override async readdir(path: string): Promise<string[]> {
    const sorted = await super.readdir(path);
    const onDisk = this.onDisk(path);
    if (onDisk === null) return sorted;
    const folder = opendirSync(onDisk);
    const names: string[] = [];
    for (let entry = folder.readSync(); entry; entry = folder.readSync()) names.push(entry.name);
    folder.closeSync();
    return names;
  }

  /** What just-bash does not tell: owner, links and blocks. Null outside the snapshot. */
  async diskStats(path: string): Promise<Stats | null> {
    const onDisk = this.onDisk(path);
    return onDisk !== null && (await this.exists(path)) ? lstatSync(onDisk) : null;
  }

  private onDisk(path: string): string | null {
    const inside = posix.relative(REPOSITORY_PATH, path);
    // A backslash separates folders on Windows.
    return inside.split(/[/\\]/).includes("..") ? null : join(this.directory, inside);
  }
}
