"use client";

import { useRouter, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useRef, useTransition } from "react";
import { Button } from "./button";

const TYPING_PAUSE_MS = 300;

interface Props {
  /** The page's path. */
  action: string;
  label: string;
  className?: string;
  children: ReactNode;
}

/** Keeps its fields in the URL, applying each change at once. Empty fields are left out. */
export function FilterForm({ action, label, className, children }: Props): ReactNode {
  const router = useRouter();
  const query = useSearchParams().toString();
  const form = useRef<HTMLFormElement>(null);
  const applied = useRef(query);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const [isPending, startTransition] = useTransition();

  // A link or the back button changed the URL: show its values. Our own changes must not disturb typing.
  useEffect(() => {
    if (query !== applied.current && !isPending) form.current?.reset();
    if (!isPending) applied.current = query;
  }, [query, isPending]);
  useEffect(() => () => clearTimeout(timer.current), []);

  function apply(fields: HTMLFormElement, history: "push" | "replace"): void {
    const filled = [...new FormData(fields)].flatMap(([name, value]) =>
      typeof value === "string" && value !== "" ? [[name, value]] : [],
    );
    applied.current = new URLSearchParams(filled).toString();
    startTransition(() => router[history](`${action}?${applied.current}`, { scroll: false }));
  }

  return (
    <form
      ref={form}
      action={action}
      aria-label={label}
      aria-busy={isPending}
      className={className}
      onChange={({ currentTarget, target }) => {
        clearTimeout(timer.current);
        const isTyping = target.matches("input:not([type=checkbox], [type=radio])");
        if (isTyping) timer.current = setTimeout(() => apply(currentTarget, "replace"), TYPING_PAUSE_MS);
        else apply(currentTarget, "push");
      }}
      onSubmit={(event) => {
        event.preventDefault();
        apply(event.currentTarget, "push");
      }}
    >
      {children}
      <noscript>
        <Button>Apply</Button>
      </noscript>
      {isPending && <div className="fixed inset-x-0 top-0 z-50 h-0.5 animate-pulse bg-accent" />}
    </form>
  );
}
