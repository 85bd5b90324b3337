import { spawn } from "node:child_process";
import { lstatSync, readlinkSync } from "node:fs";
import { realBackend } from "./real/backend";
import { startSupervisor } from "./real/start";
import {
  MAX_PROCESSES,
  SANDBOX_USER,
  SCRATCH_BYTES,
  supervisorCommand,
  type Container,
  type Launcher,
} from "./real/supervisor";
import { packagePath } from "./package-root";
import {
  DEFAULT_LIMITS,
  REPOSITORY_PATH,
  SandboxError,
  type SandboxBackend,
  type SandboxLimits,
  type Tree,
} from "./types";

/** The host's programs and what they load. Not all of /usr: /usr/src and /usr/local often hold data. */
const PROGRAM_PATHS = [
  ...["/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec"],
  ...["/usr/share/misc", "/usr/share/file", "/etc/alternatives", "/etc/ld.so.cache"],
];

function programMounts(): string[] {
  return PROGRAM_PATHS.flatMap((path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return [];
    return stats.isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path];
  });
}

/** Options for bwrap and the programs that it runs first, which leave an unprivileged user. */
function identity(): { options: string[]; prefix: string[] } {
  const id = String(SANDBOX_USER);
  if (process.getuid?.() !== 0) return { options: ["--unshare-user", "--uid", id, "--gid", id], prefix: [] };
  // A user namespace would only rename root, whom no process limit binds. So become the user for
  // real, then enter a namespace, in which the limit counts this sandbox's processes alone.
  return {
    options: ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"],
    prefix: [
      ...["setpriv", "--reuid", id, "--regid", id, "--clear-groups", "--inh-caps=-all"],
      ...["unshare", "--map-current-user"],
    ],
  };
}

function bwrapArguments(tree: Tree, limits: SandboxLimits): string[] {
  const { options, prefix } = identity();
  return [
    ...["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"],
    ...["--as-pid-1", "--new-session", "--die-with-parent", "--hostname", "sandbox", ...options],
    ...["--clearenv", "--setenv", "PATH", "/usr/bin:/bin", "--setenv", "HOME", "/nonexistent"],
    ...["/usr", "/usr/share", "/etc", "/workspace"].flatMap((folder) => ["--dir", folder]),
    ...programMounts(),
    ...["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"],
    ...["--perms", "1777", "--size", String(SCRATCH_BYTES), "--tmpfs", "/tmp"],
    ...["--ro-bind", tree.directory, REPOSITORY_PATH, "--chdir", REPOSITORY_PATH, "--remount-ro", "/"],
    ...prefix,
    ...["prlimit", `--data=${limits.memoryBytes}`, `--nproc=${MAX_PROCESSES}`, "--core=0"],
    ...supervisorCommand(),
  ];
}

function launch(tree: Tree, limits: SandboxLimits): Promise<Container> {
  // Detached, so that Ctrl-C reaches only this process, which then closes its sandboxes in order.
  const child = spawn("bwrap", bwrapArguments(tree, limits), {
    detached: true,
    env: { PATH: process.env.PATH } as unknown as NodeJS.ProcessEnv,
  });
  const ended = new Promise<void>((resolve) => child.once("close", () => resolve()));
  function remove(): Promise<void> {
    child.stdin.destroy();
    return ended;
  }
  return new Promise((resolve, reject) => {
    const { stdin, stdout, stderr } = child;
    child.once("spawn", () => resolve({ stdin, stdout, stderr, ended, remove }));
    child.on("error", (error) =>
      reject(
        new SandboxError(
          `bubblewrap cannot be run (${error.message}): on Linux, install the package bubblewrap, or choose another --sandbox.`,
        ),
      ),
    );
  });
}

const launcher: Launcher = {
  launch,
  missingToolsFix:
    "bubblewrap runs the programs in /usr/bin, so install the packages ripgrep, tree, file and gawk",
  unreadableTreeFix: "every user must be able to read it",
};

/** Only a trial shows whether the kernel allows it. */
export async function checkAvailable(): Promise<void> {
  const tree = { directory: packagePath("sandbox"), knownFile: "Dockerfile", bytes: 0, fileCount: 1 };
  await (await startSupervisor(launcher, tree, DEFAULT_LIMITS)).container.remove();
}

export async function openBackend(): Promise<SandboxBackend> {
  await checkAvailable();
  return realBackend("bubblewrap", launcher);
}
