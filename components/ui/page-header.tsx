import { Fragment, type ReactNode } from "react";
import { Link } from "./link";

interface Props {
  title: ReactNode;
  breadcrumbs?: { label: string; href: string }[];
  badges?: ReactNode;
  actions?: ReactNode;
  /** A sentence or two on what the page shows. */
  children?: ReactNode;
}

export function PageHeader({ title, breadcrumbs, badges, actions, children }: Props): ReactNode {
  return (
    <div className="mb-5">
      {breadcrumbs && (
        <nav aria-label="Breadcrumbs" className="mb-1.5 flex flex-wrap gap-x-1.5 text-muted wrap-anywhere">
          {breadcrumbs.map(({ label, href }) => (
            <Fragment key={href}>
              <Link href={href} className="link-quiet">
                {label}
              </Link>
              <span aria-hidden>/</span>
            </Fragment>
          ))}
        </nav>
      )}
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2">
        <div className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1">
          <h1 className="mr-1 text-2xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {badges}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children && <div className="mt-1.5 max-w-4xl text-muted">{children}</div>}
    </div>
  );
}
