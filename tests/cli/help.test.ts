import { execa } from "execa";
import { expect, test } from "vitest";
import { COMMANDS } from "@/cli/commands";
import manifest from "@/package.json";

const vloc = (...args: string[]) => execa(process.execPath, ["bin/vloc.js", ...args], { reject: false });

test.each(Object.keys(COMMANDS))("vloc %s --help gives an example", async (name) => {
  const { exitCode, stdout } = await vloc(name, "--help");
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(new RegExp(`Examples?:\\n.*vloc ${name}`))]);
});

test("vloc --version is the package's", async () => {
  expect((await vloc("--version")).stdout).toBe(manifest.version);
});

test("bad usage exits 2, and under --json is one JSON document", async () => {
  const { exitCode, stdout } = await vloc("rnu", "--json");
  expect([exitCode, JSON.parse(stdout).error.message]).toEqual([
    2,
    expect.stringContaining("unknown command"),
  ]);
});

test("output into a closed pipe is no error", async () => {
  const child = vloc("run", "--help");
  child.stdout.destroy();
  expect(await child).toMatchObject({ exitCode: 0, stderr: "" });
});
