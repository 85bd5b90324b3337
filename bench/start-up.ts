// How long `vloc --help` takes, against Node doing nothing.
// Usage: npm run bench start-up
import { execa } from "execa";
import { median } from "simple-statistics";
import { print } from "@/cli/output";
import { packagePath } from "@/sandbox/package-root";

const ROUNDS = 21;
const MAX_RATIO = 3;

async function millisecondsOf(...args: string[]): Promise<number> {
  // Extra certificates are read at every start, which would hide our share.
  const { durationMs } = await execa(process.execPath, args, { env: { NODE_EXTRA_CA_CERTS: undefined } });
  return durationMs;
}

const bare: number[] = [];
const help: number[] = [];
while (help.length < ROUNDS) {
  bare.push(await millisecondsOf("--eval", "0"));
  help.push(await millisecondsOf(packagePath("bin", "vloc.js"), "--help"));
}
const ratio = median(help) / median(bare);
print(`Node: ${median(bare).toFixed(0)} ms. vloc --help: ${median(help).toFixed(0)} ms.`);
print(`That is ${ratio.toFixed(1)}×, and the target is at most ${MAX_RATIO}×.`);
if (ratio > MAX_RATIO) process.exitCode = 1;
