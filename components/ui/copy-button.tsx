"use client";

import { type ReactNode, useState } from "react";
import { Button } from "./button";

const OUTCOME_SHOWN_MS = 2000;

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }): ReactNode {
  const [outcome, setOutcome] = useState<string | null>(null);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      // Browsers offer no clipboard to a page served over plain HTTP.
      setOutcome("Select it to copy");
    }
    setTimeout(() => setOutcome(null), OUTCOME_SHOWN_MS);
  }

  return (
    <Button type="button" size="small" aria-live="polite" onClick={() => void copy()}>
      {outcome ?? label}
    </Button>
  );
}
