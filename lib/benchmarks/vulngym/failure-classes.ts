import type { Miss } from "./compare";

/** T1 has the first five, T2 and T3 the first three, and T4 the first and the last. */
export const FAILURE_CLASSES: Record<Miss | "trace_differs", { label: string; meaning: string }> = {
  no_findings: { label: "No findings", meaning: "Nothing was submitted." },
  wrong_files: { label: "Wrong files", meaning: "No prediction is in the labelled file." },
  wrong_lines: {
    label: "Right file, wrong line",
    meaning: "A prediction is in the labelled file, but more than 5 lines away.",
  },
  critical_operation_missed: {
    label: "Entry point only",
    meaning: "A finding has the entry point, and misses the critical operation.",
  },
  entry_point_missed: {
    label: "Critical operation only",
    meaning: "A finding has the critical operation, and misses the entry point.",
  },
  trace_differs: { label: "Trace differs", meaning: "The trace has missing, extra or misplaced nodes." },
};
