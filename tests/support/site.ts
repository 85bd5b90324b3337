import { createInterface } from "node:readline";
import type { TestHome } from "./home";

export interface SiteOptions {
  /** Off unless asked for. A string names its sandbox back end; `true` is the embedded one. */
  worker?: boolean | string;
  starter?: boolean;
  env?: Record<string, string>;
}

/** `vloc serve` on a free port. It needs the production build; with VLOC_TEST_DEV=1 it compiles pages instead. */
export async function startSite(home: TestHome, { worker = false, starter = false, env }: SiteOptions = {}) {
  const flags = [
    ...(worker ? ["--sandbox", worker === true ? "embedded" : worker] : ["--no-worker"]),
    ...(starter ? [] : ["--no-starter"]),
    ...(process.env.VLOC_TEST_DEV ? ["--dev"] : []),
  ];
  const server = home.vloc(["serve", "--port", "0", ...flags], { env });
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (log += chunk));

  const url = await new Promise<string>((resolve, reject) => {
    createInterface(server.stdout).on("line", (line) => {
      const address = /^VLoc Leaderboard +(\S+)/.exec(line)?.[1];
      if (address) resolve(address);
    });
    server.then(() => reject(new Error(`vloc serve ended:\n${log}`)));
  });

  return {
    url,
    /** All that the site and its worker have printed. */
    log: () => log,
    async stop(signal: NodeJS.Signals = "SIGINT") {
      server.kill(signal);
      return await server;
    },
  };
}
