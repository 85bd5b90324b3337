// A process that runs commands in a sandbox, with a spare beside it, for tests that kill or confine the owner.
import { openBackend } from "@/sandbox/select";
import { DEFAULT_LIMITS } from "@/sandbox/types";

const { kind, tree, commands, commandTimeoutMs } = JSON.parse(process.argv[2]);
const limits = { ...DEFAULT_LIMITS, commandTimeoutMs };
const backend = await openBackend(kind);
try {
  void backend.prewarm(tree, limits);
  void backend.prewarm(tree, limits);
  const sandbox = await backend.open(tree, limits);
  for (const command of commands) console.log((await sandbox.run(command, 1000)).output);
} catch (error) {
  console.log(String(error));
} finally {
  await backend.close();
}
