// Which of the files that a fix touches are implementation files. Rules match whole folder and file names.
import { languageOf } from "../labels";

export type NotImplementation = "test" | "documentation" | "configuration" | "not source code";

const RULES: [NotImplementation, RegExp][] = [
  ["test", /(^|\/)(tests?|spec|__tests?__|__mocks__|__fixtures__|testdata|e2e)\//i],
  [
    "test",
    /(^|\/)(test[_-][^/]*|[^/]*[._-](tests?|unittest|test-d|spec)\.[^/.]+|(tests?|conftest)\.[^/.]+)$/i,
  ],
  // By case, or Latest.java would be one.
  ["test", /[a-z0-9]Tests?\.(java|kt|scala|cs|swift|php)$/],
  ["test", /(^|\/)src\/[a-z]+Test\//],
  ["documentation", /(^|\/)docs?\/|\.(md|rst)$/i],
  ["configuration", /(^|\/)\.[^/]+(\/|$)/],
  ["configuration", /(^|\/)([^/]+\.(config|conf)\.[cm]?[jt]s|(grunt|gulp)file\.[jt]s)$/i],
  ["configuration", /^((packages|libs)\/[^/]+\/)?(setup|noxfile)\.py$/],
];

/** Null for an implementation file. */
export function whyNotImplementation(path: string): NotImplementation | null {
  const matched = RULES.find(([, pattern]) => pattern.test(path))?.[0];
  return matched ?? (languageOf(path) ? null : "not source code");
}
