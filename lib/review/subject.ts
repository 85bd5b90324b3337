import { VlocError } from "@/lib/errors";
import { canonicalName } from "@/lib/formats/model-performance";
import type { CheckedEntry } from "./figures/entries";
import type { FiguresReview } from "./figures/review-figures";
import { quote } from "./report";

/** The entry that supplied raw outputs belong to: the named one, else the only new one, else the only changed one. */
export function subjectOf({ entries, added, changed }: FiguresReview, model?: string): CheckedEntry {
  const likeliest = [added, changed, entries ?? []];
  if (model !== undefined) {
    const named = likeliest.flat().find(({ name }) => canonicalName(name) === canonicalName(model.trim()));
    if (named) return named;
    throw new VlocError("invalid_input", `The file has no entry for the model ${quote(model)}.`);
  }
  const [only, ...others] = likeliest.find((group) => group.length > 0) ?? [];
  if (only && others.length === 0) return only;
  if (!only) throw new VlocError("invalid_input", "The file has no entry for the raw outputs to belong to.");
  throw new VlocError(
    "invalid_input",
    `The raw outputs could be those of ${quote(only.name)} or of ${others.length} more: name their model (--model), or give a base.`,
  );
}
