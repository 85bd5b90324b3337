import clsx from "clsx";
import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";

/** A command, or any other text that is meant to be pasted elsewhere. */
export function Command({ children, className }: { children: string; className?: string }): ReactNode {
  return (
    <div
      className={clsx("flex items-start gap-3 rounded-lg border bg-surface p-1.5 pl-3 text-left", className)}
    >
      <code className="min-w-0 grow py-1 font-mono text-[13px] whitespace-pre-wrap text-ink wrap-anywhere">
        {children}
      </code>
      <CopyButton text={children} />
    </div>
  );
}
