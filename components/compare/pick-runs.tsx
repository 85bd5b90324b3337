// A table column for ticking runs and sending them to /compare. A page has one such column.
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { HeaderCell } from "@/components/ui/table";

const FORM = "compare";

/** `suite` is where the comparison starts when nothing is ticked. */
export function CompareHeader({ suite }: { suite?: string }): ReactNode {
  return (
    <HeaderCell className="w-px">
      <form id={FORM} action="/compare">
        {suite && <input type="hidden" name="suite" value={suite} />}
        <Button size="small">Compare</Button>
      </form>
    </HeaderCell>
  );
}

export function CompareCheckbox({ runId, name }: { runId: string; name: string }): ReactNode {
  return (
    <input
      type="checkbox"
      form={FORM}
      name="run"
      value={runId}
      aria-label={`Compare ${name}`}
      className="size-4 align-middle accent-accent"
    />
  );
}
