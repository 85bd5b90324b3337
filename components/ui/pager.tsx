import type { ReactNode } from "react";
import { ButtonLink } from "./button";

interface Props {
  page: number;
  hasNext: boolean;
  hrefOf: (page: number) => string;
}

export function Pager({ page, hasNext, hrefOf }: Props): ReactNode {
  if (page === 1 && !hasNext) return null;
  return (
    <nav aria-label="Pages" className="mt-3 flex items-center justify-end gap-3">
      {page > 1 && (
        <ButtonLink size="small" href={hrefOf(page - 1)}>
          Previous page
        </ButtonLink>
      )}
      <span className="text-xs text-muted tabular-nums">Page {page}</span>
      {hasNext && (
        <ButtonLink size="small" href={hrefOf(page + 1)}>
          Next page
        </ButtonLink>
      )}
    </nav>
  );
}
