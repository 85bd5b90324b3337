import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

interface Props {
  title: ReactNode;
  id?: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, id, description, actions, children }: Props): ReactNode {
  return (
    <section id={id} className="mt-10 min-w-0 scroll-mt-4 first:mt-0">
      <div className="mb-3 flex flex-wrap items-end justify-between gap-x-6 gap-y-2">
        <div className="min-w-0">
          <h2 className="text-base font-semibold tracking-tight">{title}</h2>
          {description && <p className="mt-0.5 max-w-4xl text-muted">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export function Card({ className, ...props }: ComponentProps<"div">): ReactNode {
  return <div className={clsx("min-w-0 rounded-lg border p-4", className)} {...props} />;
}
