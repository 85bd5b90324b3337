import type { ReactNode } from "react";
import { Command } from "./command";

interface Props {
  title: string;
  /** The command that fills it. */
  command?: string;
  children?: ReactNode;
}

export function EmptyState({ title, command, children }: Props): ReactNode {
  return (
    <div className="rounded-lg border border-dashed px-4 py-8 text-center">
      <p className="font-medium">{title}</p>
      {children && <div className="mx-auto mt-1 max-w-xl text-muted">{children}</div>}
      {command && <Command className="mx-auto mt-4 w-fit max-w-full">{command}</Command>}
    </div>
  );
}
