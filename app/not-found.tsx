import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";

export default function NotFound(): ReactNode {
  return (
    <div className="mx-auto max-w-lg py-16">
      <PageHeader title="Page not found">
        Nothing is published at this address. It may have been deleted, or it may be a run that opens only
        through its private link.
      </PageHeader>
      <ButtonLink href="/" variant="primary">
        Go to the leaderboard
      </ButtonLink>
    </div>
  );
}
