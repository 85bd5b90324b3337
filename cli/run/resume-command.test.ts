import { expect, test } from "vitest";
import { resumeCommand } from "./resume-command";

test.for([
  [["--resume", "old", "--label", "it's $HOME"], String.raw`--label 'it'\''s $HOME'`],
  [["--resume", "--json"], "--json"],
  [["--header", "api-key: secret", "--header=A:secret"], "--header 'api-key: VALUE' '--header=A: VALUE'"],
])("%j", ([flags, printed]) => {
  expect(resumeCommand(["run", ...flags], "id")).toBe(`vloc run ${printed} --resume id`);
});
