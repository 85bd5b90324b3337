import { startBaselineServer, type BaselineServer } from "@/lib/agent/baselines/server";
import { DEMO_BASELINE } from "./limits";

let started: Promise<BaselineServer> | null = null;

/** Each worker serves the baseline to itself, on loopback, from the first time that it is asked for. */
export async function demoServerUrl(): Promise<string> {
  started ??= startBaselineServer(DEMO_BASELINE, { port: 0, background: true });
  return (await started).url;
}
