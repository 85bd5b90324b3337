import { expect, test } from "vitest";
import { resumeCommand } from "./resume-command";

test.for([
  [["--resume", "old", "--label", "it's $HOME"], String.raw`--label 'it'\''s $HOME'`],
  [["--resume", "--json"], "--json"],
  [["--header", "api-key: secret", "--header=A:secret"], "--header 'api-key: VALUE' '--header=A: VALUE'"],
  [["--api-base", "https://a.test/v1?key=secret&v=1"], "--api-base 'https://a.test/v1?key=VALUE&v=1'"],
])("%j", ([flags, printed]) => {
  expect(resumeCommand(["run", ...flags], "id")).toBe(`vloc run ${printed} --resume id`);
});
