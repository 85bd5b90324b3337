import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

export type LinkProps = ComponentProps<typeof NextLink>;

/** Every page is rendered on request, so prefetching a table's links would cost a request for each. */
export function Link(props: LinkProps): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}

/** A figure or a name that opens something when there is something to open. */
export function OptionalLink({ href, children }: { href?: string | null; children: ReactNode }): ReactNode {
  if (!href) return children;
  return (
    <Link href={href} className="link-quiet">
      {children}
    </Link>
  );
}
