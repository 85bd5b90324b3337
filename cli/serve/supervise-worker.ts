import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { packagePath } from "@/sandbox/package-root";
import { note } from "../output";

const RESTART_MS = 3000;

/** Keeps a worker process beside the site. The function that comes back stops it with the given signal. */
export function superviseWorker(flags: string[]): (signal: NodeJS.Signals) => Promise<void> {
  let child: ChildProcess | null = null;
  let restart: NodeJS.Timeout | undefined;
  let stopping = false;

  function start(): void {
    // Detached, so that Ctrl-C reaches it and its sandboxes only through us. If we die, its channel closes.
    child = fork(packagePath("bin", "vloc.js"), ["worker", ...flags], {
      detached: true,
      stdio: ["ignore", "inherit", "inherit", "ipc"],
      env: { VLOC_LOG_LEVEL: "warn", ...process.env },
    });
    child.once("exit", (code, signal) => {
      child = null;
      if (stopping) return;
      note(`The worker stopped (${signal ?? `status ${code}`}); starting it again.`);
      restart = setTimeout(start, RESTART_MS);
    });
  }

  start();
  return async (signal) => {
    stopping = true;
    clearTimeout(restart);
    if (child?.kill(signal)) await once(child, "exit");
  };
}
