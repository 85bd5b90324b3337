import { Command, CommanderError } from "commander";
import manifest from "@/package.json";
import { COMMANDS } from "./commands";

// A reader that has had enough, such as `head`, is no reason to abandon the work.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

const program = new Command("vloc")
  .description("Measure how well agents find vulnerable code, and open the trace behind every number.")
  .version(manifest.version)
  .enablePositionalOptions()
  .addHelpText("after", "\nExample:\n  vloc run --suite starter --baseline keyword")
  .exitOverride();

try {
  const [first, second] = process.argv.slice(2);
  const chosen = first === "help" ? second : first;
  for (const [name, { summary }] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    // Loading only the chosen command keeps start-up fast.
    if (name === chosen)
      ((await import(`./commands/${name}.ts`)) as { define(command: Command): void }).define(command);
  }
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError && error.exitCode === 0) process.exitCode = 0;
  else (await import("./report-failure")).reportFailure(error);
}
