import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

export type LinkProps = ComponentProps<typeof NextLink>;

/** Every page is rendered on request, so prefetching a table's links would cost a request for each. */
export function Link(props: LinkProps): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
