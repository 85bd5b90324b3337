// The part of the contract that only real processes can break.
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import Docker from "dockerode";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { HAS_SANDBOX, startOwner, useTrees } from "@/tests/support/sandbox";
import { OWNER_LABEL } from "../docker/container";
import { openBackend } from "../select";
import { DEFAULT_LIMITS, type Sandbox, type SandboxBackend } from "../types";
import { MAX_PROCESSES } from "./supervisor";

const makeTree = useTrees();
const tree = makeTree({ "a.js": "eval(a)\n" });
const limits = { ...DEFAULT_LIMITS, commandTimeoutMs: 60_000 };
const PATIENCE = { timeout: 60_000, interval: 200 };
const COUNT_SLEEPS = "cat /proc/[0-9]*/comm | grep -c sleep";

function commandLines() {
  return readdirSync("/proc").map((id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, "utf8");
    } catch {
      return "";
    }
  });
}

describe.each(["docker", "bubblewrap"] as const)("%s", (kind) => {
  describe.skipIf(!HAS_SANDBOX[kind])("confinement", () => {
    let backend: SandboxBackend;
    let sandbox: Sandbox;
    const output = async (command: string) => (await sandbox.run(command, 2000)).output;

    beforeAll(async () => {
      backend = await openBackend(kind);
      sandbox = await backend.open(tree, limits);
    });
    afterAll(() => backend.close());

    test("runs as nobody, without capabilities or a way to gain them", async () => {
      expect(await output("id -u; grep -E '^(CapEff|CapPrm|NoNewPrivs)' /proc/self/status | cut -f2")).toBe(
        "65534\n0000000000000000\n0000000000000000\n1\n",
      );
    });

    test("can write only to /tmp", async () => {
      const folders = "/ /etc /usr/bin /workspace /dev /dev/shm /var/tmp /tmp";
      expect(await output(`for d in ${folders}; do touch $d/x 2>/dev/null && echo $d; done`)).toBe("/tmp\n");
    });

    test("cannot reach a server on the host", async () => {
      const server = createServer((socket) => socket.end("reached\n"));
      await once(server.listen(0, "127.0.0.1"), "listening");
      const seen = await output(`cat < /dev/tcp/127.0.0.1/${(server.address() as AddressInfo).port}`);
      server.close();
      expect(seen).toMatch(/refused|unreachable/);
      expect(await output("tail -n +2 /proc/net/route")).toBe("");
    });

    test("cannot start more processes than the limit", async () => {
      const spawn = `exec 2>&1; for i in {1..${MAX_PROCESSES + 20}}; do sleep 600 & done; echo all started`;
      expect(await output(`read line < <(${spawn}); echo $line`)).toContain(
        "Resource temporarily unavailable",
      );
      expect(await output(COUNT_SLEEPS)).toBe("0\n");
    });

    test("kills a command's children when it ends, and when it times out", async () => {
      expect(await output("setsid sleep 600 & echo started")).toBe("started\n");
      expect(await output(COUNT_SLEEPS)).toBe("0\n");

      const hasty = await backend.open(tree, { ...limits, commandTimeoutMs: 1000 });
      expect((await hasty.run("trap '' TERM; setsid sleep 600 & sleep 600 | cat", 100)).timedOut).toBe(true);
      await expect.poll(async () => (await hasty.run(COUNT_SLEEPS, 100)).output, PATIENCE).toBe("0\n");
      await hasty.close();
    });

    test.each([
      "kill -9 $$",
      "kill -9 $PPID; sleep 600",
      "kill -9 -1; kill -9 $$",
      "kill -9 0",
      "while :; do kill 1; done",
    ])("a command that kills its shell fails, and the episode goes on: %s", async (command) => {
      expect(await sandbox.run(command, 100)).toMatchObject({ exitCode: 137, timedOut: false });
      expect(await output("cat a.js")).toBe("eval(a)\n");
    });

    test.each(["KILL", "STOP"])("SIG%s does not disturb process 1", async (signal) => {
      expect(await output(`echo ${signal} > /tmp/kept; kill -${signal} 1; echo sent`)).toBe("sent\n");
      expect(await output("cat /tmp/kept")).toBe(`${signal}\n`);
    });

    test("replaces invalid UTF-8", async () => {
      expect(await output("printf 'caf\\xe9 \\xc3\\xa9'")).toBe("caf\uFFFD é");
    });

    test("refuses a snapshot that its user cannot read", async () => {
      const locked = makeTree({ "a.js": "" });
      chmodSync(join(locked.directory, "a.js"), 0);
      await expect(backend.open(locked, limits)).rejects.toThrow(/cannot read a\.js/);
    });

    test("does not hand out a spare whose snapshot was unpacked again", async () => {
      const first = makeTree({ "a.js": "old" });
      await backend.prewarm(first, limits);
      await backend.prewarm(first, limits);
      await (await backend.open(first, limits)).close();
      rmSync(first.directory, { recursive: true });
      const opened = await backend.open(makeTree({ "a.js": "new" }, first.directory), limits);
      expect((await opened.run("cat a.js", 100)).output).toBe("new");
      await opened.close();
    });

    test("leaves nothing behind when its owner is killed in mid-command", async () => {
      const own = makeTree({ "a.js": "" });
      const owner = startOwner(kind, own, ["echo ready", ...Array(40).fill("sleep 600")], {
        commandTimeoutMs: 3000,
      });
      const filters = { label: [`${OWNER_LABEL}=${hostname()}:${owner.pid}`] };
      const count = async (all: boolean) =>
        kind === "docker"
          ? (await new Docker().listContainers({ filters, all })).length
          : commandLines().filter((line) => line.startsWith("bwrap") && line.includes(own.directory)).length;
      await once(owner.stdout, "data");
      await expect.poll(() => count(false), PATIENCE).toBe(2);
      owner.kill("SIGKILL");
      await expect.poll(() => count(true), PATIENCE).toBe(0);
    });
  });
});
