import type { ReactNode } from "react";

/** A path, flag or identifier within a sentence. */
export function Code({ children }: { children: ReactNode }): ReactNode {
  return (
    <code className="rounded bg-raised px-1 py-px font-mono text-[0.92em] wrap-anywhere">{children}</code>
  );
}
