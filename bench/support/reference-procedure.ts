// The reference harness's procedure for one episode, each step through the docker command.
import { execa } from "execa";
import { connectEngine } from "@/sandbox/docker/engine";
import { ensureImage } from "@/sandbox/docker/image";
import { readDockerSettings } from "@/sandbox/docker/settings";
import { REPOSITORY_PATH } from "@/sandbox/types";

const NAME = `vloc-bench-reference-${process.pid}`;
const docker = (...args: string[]): Promise<{ stdout: string }> => execa("docker", args);

/** Lends our sandbox image with unzip added, which the procedure needs. */
export async function withReferenceImage(use: (image: string) => Promise<void>): Promise<void> {
  const ours = await ensureImage(
    await connectEngine(),
    { named: null, ...readDockerSettings() },
    console.error,
  );
  const install = "command -v unzip || (apt-get update && apt-get install -y unzip)";
  try {
    await docker("run", "--name", NAME, "--user", "root", ours, "bash", "-c", install);
    await docker("commit", NAME, NAME);
    await use(NAME);
  } finally {
    await docker("rm", "-f", NAME);
    await docker("rmi", "-f", NAME);
  }
}

export async function referenceEpisode(image: string, zip: string, commands: string[]): Promise<void> {
  await docker("rm", "-f", NAME);
  const limits = ["--network", "none", "--cpus", "2", "--memory", "4g"];
  await docker("create", "--name", NAME, ...limits, image, "sleep", "infinity");
  await docker("cp", zip, `${NAME}:/tmp/repo.zip`);
  await docker("start", NAME);
  const unpack = `unzip -q /tmp/repo.zip -d ${REPOSITORY_PATH} && chown -R nobody ${REPOSITORY_PATH}`;
  await docker("exec", NAME, "bash", "-c", unpack);
  for (const command of commands) {
    await docker("exec", "--user", "nobody", "--workdir", REPOSITORY_PATH, NAME, "bash", "-c", command);
  }
  await docker("rm", "-f", NAME);
}
