import { parentPort } from "node:worker_threads";
import { Bash, InMemoryFs, MountableFs, OverlayFs } from "just-bash";
import { cutText } from "../output";
import { REPOSITORY_PATH } from "../types";
import type { ThreadReply, ThreadRequest } from "./threads";

async function emulate({ directory, command, maxChars }: ThreadRequest): Promise<ThreadReply> {
  const filesystem = new OverlayFs({ root: directory, mountPoint: "/", readOnly: true });
  const fs = new MountableFs({
    base: new InMemoryFs(),
    mounts: [{ mountPoint: REPOSITORY_PATH, filesystem }],
  });
  const bash = new Bash({ fs, cwd: REPOSITORY_PATH });
  const { stdout, stderr, exitCode } = await bash
    .exec(command, { rawScript: true })
    .catch((error: Error) => ({ stdout: "", stderr: `bash: ${error.message}\n`, exitCode: 1 }));
  return { ...cutText(stdout + stderr, maxChars), exitCode };
}

parentPort?.on("message", (request: ThreadRequest) => {
  void emulate(request).then((reply) => parentPort?.postMessage(reply));
});
parentPort?.postMessage("ready");
