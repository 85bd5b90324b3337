"use client";

import { useRouter, useSearchParams } from "next/navigation";
import { Fragment, type ReactNode, useEffect, useRef, useState, useTransition } from "react";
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
  const [shown, setShown] = useState({ query, children, generation: 0, isFollowing: false });
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const [isPending, startTransition] = useTransition();

  // A link or the back button changed the URL: make the fields anew. Our own changes must not disturb typing.
  // Going back, the URL changes a render before the fields do, so they are followed until the form is next used.
  if ((query !== shown.query && !isPending) || (shown.isFollowing && children !== shown.children)) {
    setShown({ query, children, generation: shown.generation + 1, isFollowing: true });
  }
  useEffect(() => () => clearTimeout(timer.current), []);

  function apply(fields: HTMLFormElement, history: "push" | "replace"): void {
    const filled = [...new FormData(fields)].flatMap(([name, value]) =>
      typeof value === "string" && value !== "" ? [[name, value]] : [],
    );
    const next = new URLSearchParams(filled).toString();
    startTransition(() => {
      setShown((before) => ({ ...before, query: next, isFollowing: false }));
      router[history](`${action}?${next}`, { scroll: false });
    });
  }

  return (
    <form
      action={action}
      aria-label={label}
      aria-busy={isPending}
      className={className}
      onFocus={() => setShown((before) => ({ ...before, isFollowing: false }))}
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
      <Fragment key={shown.generation}>{children}</Fragment>
      <noscript>
        <Button>Apply</Button>
      </noscript>
      {isPending && <div className="fixed inset-x-0 top-0 z-50 h-0.5 animate-pulse bg-accent" />}
    </form>
  );
}
