import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { type Tone, TONES } from "./tone";

interface Props extends Omit<ComponentProps<"div">, "title"> {
  tone?: Tone;
  title?: ReactNode;
}

/** Give it `role="alert"` or `role="status"` when it answers something that the visitor just did. */
export function Notice({ tone = "neutral", title, className, children, ...props }: Props): ReactNode {
  return (
    <div className={clsx("rounded-lg px-3.5 py-2.5 wrap-anywhere", TONES[tone], className)} {...props}>
      {title && <p className="font-semibold">{title}</p>}
      <div className="text-ink">{children}</div>
    </div>
  );
}
