import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";

export function SiteFooter(): ReactNode {
  return (
    <footer className="border-t text-xs text-muted">
      <div className="mx-auto flex max-w-[88rem] flex-wrap justify-between gap-x-6 gap-y-2 px-4 py-5 sm:px-6">
        <p>An independent implementation. VLoc Bench is by Cisco Foundation AI, VulnGym by Tencent.</p>
        <p className="flex gap-4">
          <Link href="/about#credits" className="link-quiet">
            Credits
          </Link>
          <a href="/api/v1/openapi.json" className="link-quiet">
            API
          </a>
          <Link href="/admin" className="link-quiet">
            Maintainers
          </Link>
        </p>
      </div>
    </footer>
  );
}
