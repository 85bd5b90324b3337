import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { Link } from "./link";

/** Scrolls sideways by itself, so that a wide table never widens the page. `label` must be unique on a page. */
export function Table({
  label,
  className,
  ...props
}: ComponentProps<"table"> & { label: string }): ReactNode {
  return (
    <div
      role="region"
      aria-label={label}
      tabIndex={0}
      className={clsx("relative overflow-auto rounded-lg border", className)}
    >
      <table aria-label={label} className="w-full border-collapse text-left" {...props} />
    </div>
  );
}

/** Holds the header cells directly. */
export function TableHead({ children }: { children: ReactNode }): ReactNode {
  return (
    <thead className="sticky top-0 z-10 bg-surface text-xs text-muted">
      <tr>{children}</tr>
    </thead>
  );
}

export function Row({ className, ...props }: ComponentProps<"tr">): ReactNode {
  return <tr className={clsx("border-t hover:bg-surface", className)} {...props} />;
}

interface HeaderCellProps extends ComponentProps<"th"> {
  numeric?: boolean;
  /** Makes the header a link that sorts; `direction` is set on the column that is sorted now. */
  sort?: { href: string; direction?: "ascending" | "descending" };
}

export function HeaderCell({ numeric, sort, className, children, ...props }: HeaderCellProps): ReactNode {
  return (
    <th
      scope="col"
      aria-sort={sort?.direction}
      className={clsx("px-3 py-2 align-bottom font-medium", numeric && "text-right", className)}
      {...props}
    >
      {sort ? (
        <Link href={sort.href} scroll={false} className={clsx("link-quiet", sort.direction && "text-ink")}>
          {children}
          {sort.direction && <span aria-hidden>&nbsp;{sort.direction === "ascending" ? "↑" : "↓"}</span>}
        </Link>
      ) : (
        children
      )}
    </th>
  );
}

export function Cell({
  numeric,
  className,
  ...props
}: ComponentProps<"td"> & { numeric?: boolean }): ReactNode {
  return (
    <td
      className={clsx("px-3 py-2", numeric && "text-right whitespace-nowrap tabular-nums", className)}
      {...props}
    />
  );
}
