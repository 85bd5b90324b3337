import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Docker from "dockerode";
import { execa } from "execa";
import pRetry from "p-retry";
import { findProgram } from "../find-program.js";

const BASE_IMAGE = "vloc-test-base";
const TOOLS = "ripgrep,tree,findutils,gawk,file,unzip";

/** Kept between runs: making it takes half a minute. */
async function baseImageArchive() {
  const archive = `node_modules/.cache/${BASE_IMAGE}-${TOOLS}.tar`;
  if (existsSync(archive)) return archive;
  mkdirSync(dirname(archive), { recursive: true });
  const partial = `${archive}.partial.tar`;
  await execa("mmdebstrap", ["--variant=essential", `--include=${TOOLS}`, "bookworm", partial]);
  renameSync(partial, archive);
  return archive;
}

/**
 * An engine of its own, without a network, unless VLOC_TEST_DOCKER_HOST names one: tests kill containers,
 * so they never help themselves to the machine's. Its base image is made from Debian's packages.
 */
export async function startDocker() {
  if (process.env.VLOC_TEST_DOCKER_HOST) return {};
  const dockerd = findProgram(["dockerd"], ["/usr/sbin"]);
  if (process.getuid() !== 0 || !dockerd || !findProgram(["mmdebstrap"])) {
    return {
      missing:
        "Lend your engine with VLOC_TEST_DOCKER_HOST=unix:///var/run/docker.sock, or run as root with dockerd and mmdebstrap installed.",
    };
  }

  const folder = mkdtempSync(join(tmpdir(), "vloc-docker-"));
  const inside = (name) => join(folder, name);
  const host = `unix://${inside("sock")}`;
  const places = ["--data-root", inside("data"), "--exec-root", inside("exec"), "--pidfile", inside("pid")];
  const noNetwork = ["--bridge=none", "--iptables=false", "--ip-forward=false", "--ip-masq=false"];
  const engine = execa("unshare", ["--net", "--mount", dockerd, "--host", host, ...places, ...noNetwork], {
    stdout: "ignore",
    stderr: { file: inside("log") },
    buffer: false,
    reject: false,
  });
  async function stop() {
    engine.kill();
    await engine;
    rmSync(folder, { recursive: true, force: true });
  }

  const docker = new Docker({ socketPath: inside("sock") });
  try {
    await pRetry(() => docker.ping(), {
      retries: 240,
      factor: 1,
      minTimeout: 250,
      shouldRetry: () => engine.exitCode === null,
    });
  } catch {
    const log = readFileSync(inside("log"), "utf8").trim().split("\n").slice(-3).join("\n");
    await stop();
    return { missing: `This kernel cannot start the engine:\n${log}`, excused: true };
  }

  try {
    const progress = await docker.importImage(await baseImageArchive(), { repo: BASE_IMAGE });
    await progress.toArray();
    await docker.getImage(BASE_IMAGE).inspect();
  } catch (error) {
    await stop();
    throw error;
  }
  return { env: { VLOC_TEST_DOCKER_HOST: host, VLOC_SANDBOX_BASE_IMAGE: BASE_IMAGE }, stop };
}
