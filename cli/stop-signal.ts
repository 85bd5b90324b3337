export type StopCause = "SIGINT" | "SIGTERM" | "SIGHUP" | "disconnect";

/**
 * Resolves when the process is told to stop, or its parent has gone. Later signals are ignored, because
 * under npm one Ctrl-C arrives twice.
 */
export function stopRequested(): Promise<StopCause> {
  return new Promise((resolve) => {
    for (const cause of ["SIGINT", "SIGTERM", "SIGHUP", "disconnect"] as const) {
      process.on(cause, () => resolve(cause));
    }
    // Listening for the parent's end would otherwise keep this process alive after its own.
    process.channel?.unref();
  });
}
