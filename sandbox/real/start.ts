import { quote } from "shell-quote";
import { assertTreeExists } from "../tree";
import { SandboxError, type SandboxLimits, type Tree } from "../types";
import { Supervisor, type Launcher } from "./supervisor";

/** A sandbox without one of these would lower scores without a word. */
const TOOLS = "ls cat head tail nl wc sort uniq cut xargs find grep rg sed awk diff tree file";
const CHECK_TIMEOUT_MS = 60_000;

/** Launches a container, and checks from inside that it has the tools and the snapshot. */
export async function startSupervisor(
  launcher: Launcher,
  tree: Tree,
  limits: SandboxLimits,
): Promise<Supervisor> {
  assertTreeExists(tree);
  const supervisor = new Supervisor(await launcher.launch(tree, limits));
  const fault = await findFault(supervisor, launcher, tree);
  if (fault === null) return supervisor;
  await supervisor.container.remove();
  throw new SandboxError(fault);
}

async function findFault(supervisor: Supervisor, { fixes }: Launcher, tree: Tree): Promise<string | null> {
  const check = `for tool in ${TOOLS}; do hash $tool 2>/dev/null || echo $tool; done
    test -r . -a -r ${quote([`./${tree.knownFile}`])}`;
  const result = await supervisor.run(check, 1000, CHECK_TIMEOUT_MS);
  if (!result || result.timedOut) {
    const cause = supervisor.lastWords.trim() || "it did not answer";
    return `The sandbox did not start (${cause}): ${fixes.start}.`;
  }
  const missing = result.output.trim().replaceAll("\n", ", ");
  if (missing) return `The sandbox lacks ${missing}: ${fixes.tools}.`;
  if (result.exitCode === 0) return null;
  return `The sandbox cannot read ${tree.knownFile} in ${tree.directory}: ${fixes.tree}.`;
}
