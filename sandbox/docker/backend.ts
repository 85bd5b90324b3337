import pLimit from "p-limit";
import { realBackend } from "../real/backend";
import type { BackendOptions, SandboxBackend } from "../types";
import { launchContainer, MOUNT_FIX, removeAbandoned } from "./container";
import { connectEngine, engineError } from "./engine";
import { ensureImage } from "./image";
import { readDockerSettings } from "./settings";

export async function checkAvailable(): Promise<void> {
  await connectEngine();
}

export async function openBackend(options: BackendOptions): Promise<SandboxBackend> {
  const settings = readDockerSettings();
  const docker = await connectEngine();
  const wanted = { named: options.image ?? null, baseImage: settings.baseImage };
  const image = await ensureImage(docker, wanted, (text) => options.onNotice?.(text));
  const [{ NCPU: cpus }] = await Promise.all([
    docker.info() as Promise<{ NCPU: number }>,
    removeAbandoned(docker),
  ]).catch((error: unknown) => {
    throw engineError(error, "describe itself", "restart it");
  });

  // Starts that all share the processors all finish late; in turn, the first episodes begin at once.
  const inTurn = pLimit(2 * cpus);
  return realBackend("docker", {
    launch: (tree, limits) =>
      inTurn(launchContainer, docker, {
        image,
        source: settings.hostPath(tree.directory),
        // The engine refuses a limit above what it has.
        limits: { ...limits, cpus: Math.min(limits.cpus, cpus) },
      }),
    fixes: {
      start: `check that the image ${image} has bash and coreutils`,
      tools: `install what is missing in the image ${image}, or use the built-in image`,
      tree: `every user must be able to read it, and ${MOUNT_FIX}`,
    },
  });
}
