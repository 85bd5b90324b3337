import { expect, test } from "vitest";
import { BLANK_FORM, submissionOf } from "./form-values";

test("what a baseline hides is not sent, so it cannot be refused unseen", () => {
  const typed = { ...BLANK_FORM, size: "7 billion", api_base: "nonsense" };
  expect(submissionOf(typed)).toMatchObject({ size: "7 billion", api_base: "nonsense" });
  expect(JSON.stringify(submissionOf({ ...typed, baseline: "keyword" }))).not.toMatch(/billion|nonsense/);
});
