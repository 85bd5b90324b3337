// `npm run bench [NAME…] [-- FLAGS]`: every benchmark in bench/, or the named ones, on servers started for them.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { ensureBuilt, ensureInstalled } from "./ensure.js";

ensureInstalled();
ensureBuilt();
const { execa } = await import("execa");
const { withServices } = await import("./services/index.js");

const known = readdirSync("bench")
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.slice(0, -".ts".length));
const words = process.argv.slice(2);
const firstFlag = words.findIndex((word) => word.startsWith("-"));
const flags = firstFlag < 0 ? [] : words.splice(firstFlag);
const names = words.length > 0 ? words : known;
const unknown = names.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${known.join(", ")}.`);
  process.exit(2);
}

await withServices(
  async (services) => {
    await import("../tests/support/isolate.js");
    for (const [name, { missing }] of Object.entries(services)) {
      if (missing) console.error(`Benchmarks that need ${name} will fail. ${missing}`);
    }
    const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
    console.log(`${availableParallelism()} cores of ${cpus()[0].model}, ${memory}, Node ${process.version}`);
    for (const name of names) {
      if (process.exitCode === 130) break;
      console.log(`\n== ${name}`);
      const options = { stdio: "inherit", preferLocal: true, reject: false };
      if ((await execa("tsx", [`bench/${name}.ts`, ...flags], options)).failed) process.exitCode ||= 1;
    }
  },
  { durable: true },
);
