import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { basename, dirname, join } from "node:path";
import Docker from "dockerode";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { hasBubblewrap, hasDocker } from "@/tests/support/needs";
import { startOwner, useTrees } from "@/tests/support/sandbox";
import { openBackend } from "../select";
import { DEFAULT_LIMITS, SandboxError, type BackendOptions, type SandboxLimits } from "../types";
import { OWNER_LABEL, removeAbandoned } from "./container";
import { ensureImage } from "./image";
import { readDockerSettings } from "./settings";

const makeTree = useTrees();
afterEach(() => void vi.unstubAllEnvs());

test("a stopped engine gets one sentence, and auto passes over it", async () => {
  const address = `unix://${join(makeTree({ a: "" }).directory, "stopped.sock")}`;
  vi.stubEnv("DOCKER_HOST", address);
  await expect(openBackend("docker")).rejects.toThrow(
    `Docker is not answering at ${address}: start it, correct DOCKER_HOST, or choose another --sandbox.`,
  );
  vi.stubEnv("PATH", "/nonexistent");
  await expect(openBackend("bubblewrap")).rejects.toThrow("install the package bubblewrap");
  const onNotice = vi.fn();
  const backend = await openBackend("auto", { onNotice });
  await backend.close();
  expect(backend.kind).toBe("embedded");
  expect(onNotice).toHaveBeenCalledWith(expect.stringContaining("emulated"));
});

describe.skipIf(!hasDocker)("Docker", () => {
  const docker = new Docker();
  const builtIn = () => ensureImage(docker, { named: null, ...readDockerSettings() }, () => {});

  async function open(options: BackendOptions = {}, limits: Partial<SandboxLimits> = {}) {
    const tree = makeTree({ "a.js": "eval(a)\n" });
    const backend = await openBackend("docker", options);
    onTestFinished(() => backend.close());
    const sandbox = await backend.open(tree, { ...DEFAULT_LIMITS, commandTimeoutMs: 60_000, ...limits });
    const containers = async () =>
      (await docker.listContainers({ all: true })).filter(
        ({ Mounts }) => Mounts[0]?.Source === tree.directory,
      );
    return { backend, sandbox, containers };
  }

  /** The built-in image after a script has run in it, with Dockerfile instructions on top. */
  async function deriveImage(script: string, changes = ["USER root"]) {
    const options = {
      Image: await builtIn(),
      User: "root",
      Cmd: ["bash", "-c", script],
      NetworkDisabled: true,
    };
    const container = await docker.createContainer(options);
    await container.start();
    await container.wait();
    const { Id } = await container.commit({ changes: changes.join("\n") });
    await container.remove();
    onTestFinished(() => docker.getImage(Id).remove({ force: true }));
    return Id as string;
  }

  test("the kernel holds the CPU limit, and closing leaves no container", async () => {
    const { backend, sandbox, containers } = await open({}, { cpus: 0.5 });
    const { output } = await sandbox.run(
      "cd /sys/fs/cgroup; cat cpu.max cpu/cpu.cfs_quota_us 2>/dev/null",
      99,
    );
    expect(output).toMatch(/^50000\s/);
    expect(await containers()).toHaveLength(1);
    await backend.close();
    expect(await containers()).toEqual([]);
  });

  test("a container that is killed in mid-command is replaced, and the command's result is whole", async () => {
    const { sandbox, containers } = await open();
    await sandbox.run("touch /tmp/first", 100);
    const running = sandbox.run("echo start; test -e /tmp/first && sleep 600; cat a.js", 100);
    await docker.getContainer((await containers())[0].Id).kill();
    expect(await running).toMatchObject({ output: "start\neval(a)\n", exitCode: 0 });
  });

  test("a container that cannot be replaced is a fault", async () => {
    const sockets: Socket[] = [];
    const engine = new URL(process.env.DOCKER_HOST as string).pathname;
    const relay = createServer({ allowHalfOpen: true }, (client) => {
      const upstream = connect(engine);
      sockets.push(
        client.on("error", () => {}),
        upstream.on("error", () => {}),
      );
      client.pipe(upstream).pipe(client);
    });
    const path = join(makeTree({ a: "" }).directory, "relay.sock");
    await once(relay.listen(path), "listening");
    vi.stubEnv("DOCKER_HOST", `unix://${path}`);
    const { sandbox } = await open();
    relay.close();
    for (const socket of sockets) socket.destroy();
    const failure = await sandbox.run("cat a.js", 100).catch((error) => error);
    expect(failure).toBeInstanceOf(SandboxError);
    expect(failure.message).toContain("Docker is not answering");
  });

  test("any image with bash and the tools works, whatever its entry point, user and folder", async () => {
    const changes = ['ENTRYPOINT ["false"]', 'CMD ["sleep", "infinity"]', "USER root", "WORKDIR /etc"];
    const { sandbox } = await open({ image: await deriveImage("echo theirs > /etc/mark", changes) });
    expect((await sandbox.run("cat /etc/mark a.js; id -u", 100)).output).toBe("theirs\neval(a)\n65534\n");
  });

  test("an image without a tool is refused, and an absent one gives way to ours", async () => {
    await expect(open({ image: await deriveImage("rm /usr/bin/rg") })).rejects.toThrow(
      "The sandbox lacks rg",
    );
    const onNotice = vi.fn();
    await (await openBackend("docker", { image: "vloc-test/absent:1", onNotice })).close();
    expect(onNotice).toHaveBeenCalledWith(expect.stringContaining("no image vloc-test/absent:1"));
  });

  test("only old containers of ours that never started are reaped", async () => {
    const options = { Image: await builtIn(), Cmd: ["true"] };
    const ours = await docker.createContainer({
      ...options,
      Labels: { [OWNER_LABEL]: `test:${process.pid}` },
    });
    const foreign = await docker.createContainer(options);
    onTestFinished(() => foreign.remove());
    await removeAbandoned(docker);
    expect((await ours.inspect()).State.Status).toBe("created");
    await removeAbandoned(docker, `${OWNER_LABEL}=test:${process.pid}`, Date.now() + 3_600_000);
    await expect(ours.inspect()).rejects.toMatchObject({ statusCode: 404 });
    expect((await foreign.inspect()).State.Status).toBe("created");
  });

  test.skipIf(!hasBubblewrap)(
    "a worker that has its home at another path than the host needs VLOC_HOST_HOME",
    async () => {
      const tree = makeTree({ "a.js": "eval(a)\n" });
      const hostHome = dirname(tree.directory);
      const inside = { ...tree, directory: join("/mnt/home", basename(tree.directory)) };
      const prefix = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/mnt", "--bind", hostHome, "/mnt/home"];
      const [without, withIt] = await Promise.all(
        ["", hostHome].map((VLOC_HOST_HOME) =>
          startOwner("docker", inside, ["cat a.js"], {
            prefix,
            env: { VLOC_HOME: "/mnt/home", VLOC_HOST_HOME },
          }),
        ),
      );
      expect(without.stdout).toMatch(/^SandboxError: .*set VLOC_HOST_HOME/);
      expect(withIt.stdout).toBe("eval(a)\n");
    },
  );
});
