import { once } from "node:events";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "@/sandbox/package-root";

const serve = (...args) =>
  execa(process.execPath, [packagePath("bin", "vloc.js"), "baseline", "serve", ...args], { reject: false });

test("a baseline is served until Ctrl-C, and bad requests get their cause", async () => {
  const server = serve("always-clean", "--port", "0", "--json");
  onTestFinished(() => void server.kill());
  const { api_base, model_name } = JSON.parse(await once(server.stdout, "data"));
  const ask = async (body) => {
    const response = await fetch(`${api_base}/chat/completions`, {
      method: "POST",
      body: JSON.stringify(body),
    });
    return [response.status, await response.text()];
  };
  const messages = [{ role: "user", content: "Hello" }];
  expect(await ask({ model: model_name, messages })).toEqual([
    200,
    expect.stringContaining("submit_no_vulnerability_found"),
  ]);
  expect(await ask({ model: "other", messages })).toEqual([404, expect.stringContaining("has always-clean")]);
  expect(await ask({ model: model_name, messages, stream: true })).toEqual([
    400,
    expect.stringContaining("streaming"),
  ]);
  expect(await serve("--port", new URL(api_base).port)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("is in use"),
  });
  server.kill("SIGINT");
  expect((await server).exitCode).toBe(0);
});

test("an unknown baseline is refused with the list", async () => {
  expect(await serve("best", "--port", "0")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("keyword, largest-file"),
  });
});
