import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { hasBubblewrap, hasDocker } from "@/tests/support/needs";
import { declareRun } from "@/tests/support/run";
import { seedSuite } from "@/tests/support/suite";
import { useHome } from "@/tests/support/use-home";

const home = useHome();

describe("vloc shell", () => {
  async function episodeOf(phase: string, commands: "parsed" | "reference") {
    const run = await declareRun(home, { suite: "tiny", protocol: { commands } });
    return (await home.db.episode.findFirstOrThrow({ where: { runId: run.id, phase } })).id;
  }

  beforeAll(() =>
    seedSuite(home, "tiny", [
      {
        key: "one",
        vulnerable: { "a.js": "eval(x)\r\n", "b.js": "\u001b[2Jb\n" },
        patched: { "a.js": "parse(x)\n" },
        labels: ["a.js"],
      },
    ]),
  );

  test("runs each line on the episode's snapshot, under its policy, up to exit", async () => {
    const input = "cat a.js\r\n\nls && pwd\ncat b.js\nexit\nls\n";
    const { stdout, stderr, exitCode } = await home.vloc(["shell", await episodeOf("a", "reference")], {
      input,
    });
    expect(stdout).toBe("eval(x)\nERROR: Command rejected — denied pattern: &&\nb");
    expect(stderr).toContain("one, Phase A: embedded sandbox, reference command policy.");
    expect(exitCode).toBe(0);
  });

  test("takes a page's address, and cuts output as for the agent", async () => {
    const address = `http://localhost:3000/episodes/${await episodeOf("b", "parsed")}?step=2`;
    const { stdout } = await home.vloc([
      "shell",
      address,
      "-c",
      "true && cat a.js",
      "--max-chars",
      "5",
      "--json",
    ]);
    expect(JSON.parse(stdout).results).toMatchObject([
      { content: "parse\n\n[TRUNCATED — 9 total chars, showing first 5]", exit_code: 0, truncated: true },
    ]);
  });

  test("an unknown episode is bad usage", async () => {
    const { stderr, exitCode } = await home.vloc(["shell", "nothing"]);
    expect(stderr).toContain('There is no episode "nothing"');
    expect(exitCode).toBe(2);
  });
});

describe("vloc doctor", () => {
  test.skipIf(!hasDocker || !hasBubblewrap)("tries every back end, and names the best", async () => {
    const { stdout, exitCode } = await home.vloc(["doctor"]);
    for (const name of ["node", "disk", "database", "docker", "bubblewrap", "embedded"]) {
      expect(stdout).toMatch(new RegExp(`^ok +${name} `, "m"));
    }
    expect(stdout).toContain("Ready. --sandbox auto takes docker.");
    expect(exitCode).toBe(0);
  });

  test("gives each fault its fix, and goes on to the other checks", async () => {
    const env = {
      DOCKER_HOST: `unix://${join(home.folder, "stopped.sock")}`,
      DATABASE_URL: `postgres://vloc:hunter2@localhost/vloc?host=${home.folder}`,
      PATH: "/nonexistent",
    };
    const { stdout, exitCode } = await home.vloc(["doctor", "--json"], { env });
    const check = (name: string, status: string, text: string) =>
      expect.objectContaining({ name, status, detail: expect.stringContaining(text) });
    expect(JSON.parse(stdout)).toEqual({
      ok: false,
      sandbox: "embedded",
      checks: [
        check("node", "ok", process.versions.node),
        check("disk", "ok", home.home),
        check("database", "failed", "DATABASE_URL"),
        check("docker", "missing", "start it"),
        check("bubblewrap", "missing", "install the package bubblewrap"),
        check("embedded", "ok", "Emulated"),
        check("git", "missing", "install the package git"),
      ],
    });
    expect(stdout).not.toContain("hunter2");
    expect(exitCode).toBe(1);
  });

  test("says so when the home cannot be written", async () => {
    const VLOC_HOME = join(home.folder, "a-file");
    await writeFile(VLOC_HOME, "");
    const { stdout, exitCode } = await home.vloc(["doctor"], { env: { VLOC_HOME } });
    expect(stdout).toMatch(/^failed +disk +Cannot write to .*set VLOC_HOME/m);
    expect(exitCode).toBe(1);
  });
});
