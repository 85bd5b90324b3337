import clsx from "clsx";
import type { ReactNode } from "react";
import { OptionalLink } from "./link";

export function Metrics({ children, className }: { children: ReactNode; className?: string }): ReactNode {
  return (
    <dl className={clsx("grid grid-cols-[repeat(auto-fit,minmax(10rem,1fr))] gap-3", className)}>
      {children}
    </dl>
  );
}

interface Props {
  label: string;
  value: ReactNode;
  /** One sentence. */
  explanation: ReactNode;
  /** Beside the value: an interval, or a count. */
  detail?: ReactNode;
  /** The episodes behind the value. */
  href?: string;
}

/** One figure; it goes inside `Metrics`. */
export function Metric({ label, value, explanation, detail, href }: Props): ReactNode {
  return (
    <div className="min-w-0 rounded-lg border p-3">
      <dt className="text-xs font-medium text-muted">{label}</dt>
      <dd className="mt-0.5 flex flex-wrap items-baseline gap-x-2 tabular-nums">
        <span className="text-xl font-semibold tracking-tight">
          <OptionalLink href={href}>{value}</OptionalLink>
        </span>
        {detail && <span className="text-xs text-muted">{detail}</span>}
      </dd>
      <dd className="mt-1 text-xs text-muted">{explanation}</dd>
    </div>
  );
}
