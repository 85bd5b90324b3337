import type { ReactNode } from "react";
import type { Series } from "./types";

export interface Caption {
  /** Unique on its page. */
  title: string;
  description?: ReactNode;
}

export function Swatch({ color }: { color: string }): ReactNode {
  return (
    <span aria-hidden className="inline-block size-2.5 shrink-0 rounded-xs" style={{ background: color }} />
  );
}

interface Props extends Caption {
  legend: Series[];
  lineName?: string;
  /** The same figures, for those who cannot see or point at the chart. */
  table: ReactNode;
  children: ReactNode;
}

export function Figure({ title, description, legend, lineName, table, children }: Props): ReactNode {
  return (
    <figure aria-label={title} className="flex min-w-0 flex-col gap-2 rounded-lg border p-4">
      <figcaption>
        <h3 className="font-semibold">{title}</h3>
        {description && <p className="mt-0.5 text-xs text-muted">{description}</p>}
      </figcaption>
      {children}
      <ul className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
        {legend.map(({ name, color }, index) => (
          <li key={index} className="flex items-center gap-1.5 wrap-anywhere">
            <Swatch color={color} />
            {name}
          </li>
        ))}
        {lineName && (
          <li className="flex items-center gap-1.5">
            <span aria-hidden className="w-4 border-t-2 border-dashed border-line-strong" />
            {lineName}
          </li>
        )}
      </ul>
      <details className="text-xs">
        <summary className="w-fit py-1 text-muted hover:text-ink">Show as a table</summary>
        <div className="mt-2">{table}</div>
      </details>
    </figure>
  );
}
