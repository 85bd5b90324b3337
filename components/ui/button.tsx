import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { Link, type LinkProps } from "./link";

const VARIANTS = {
  primary: "border-accent bg-accent text-on-accent hover:opacity-90",
  secondary: "bg-canvas hover:bg-raised",
  danger: "border-bad/40 bg-canvas text-bad hover:bg-bad-soft",
} as const;

const SIZES = { small: "h-7 px-2.5 text-xs", medium: "h-9 px-3.5" } as const;

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

/** For an element that must look like a button and is neither of the two below, such as a download link. */
export function buttonClass({ variant = "secondary", size = "medium", className }: Look = {}): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium whitespace-nowrap disabled:opacity-50",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

export function Button({ variant, size, className, ...props }: ComponentProps<"button"> & Look): ReactNode {
  return <button className={buttonClass({ variant, size, className })} {...props} />;
}

export function ButtonLink({ variant, size, className, ...props }: LinkProps & Look): ReactNode {
  return <Link className={buttonClass({ variant, size, className })} {...props} />;
}
