"use client";

import { useEffect, useEffectEvent, useRef, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { useIsInteractive } from "@/components/ui/use-is-interactive";

/** Whether the focused element has its own use for the key. */
function isTaken({ key, target, metaKey, ctrlKey, altKey }: KeyboardEvent): boolean {
  // Many keyboards type brackets with Alt or AltGr, which browsers report as Ctrl and Alt.
  if (metaKey || (ctrlKey && !altKey) || (altKey && key.length > 1)) return true;
  if (!(target instanceof Element)) return false;
  // The focus can stay in a dialog for a moment after it has closed.
  if (target.closest("dialog[open], input[type=search], select, textarea")) return true;
  if (key === " ") return target.matches("button, summary, input[type=checkbox]");
  return key.startsWith("Arrow") && target.matches("input[type=range]");
}

/** Binds keys, named as `KeyboardEvent.key` names them, for the whole page. */
export function useKeys(actions: Record<string, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!Object.hasOwn(actions, event.key) || isTaken(event)) return;
    event.preventDefault();
    actions[event.key]?.();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, []);
}

const HELP: [keys: string[], action: string][] = [
  [["→", "j"], "Next step"],
  [["←", "k"], "Previous step"],
  [["g", "G"], "First step, last step"],
  [["e"], "Next step that shows a labelled file"],
  [["Space"], "Play or pause"],
  [["a"], "Show all steps, or one"],
  [["/"], "Search the trace; Esc leaves the field"],
  [["n", "N"], "Next match, previous match"],
  [["h"], "Hide or show the answer"],
  [["1", "…", "6"], "Open a tab"],
  [["[", "]"], "Previous episode, next episode"],
  [["?"], "This help"],
];

export function KeyHelp(): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = (): void => dialog.current?.showModal();
  useKeys({ "?": open });
  return (
    <>
      <Button
        type="button"
        size="small"
        aria-label="Keyboard help"
        title="Keyboard help (?)"
        disabled={!useIsInteractive()}
        onClick={open}
      >
        ?
      </Button>
      <dialog
        ref={dialog}
        aria-label="Keyboard help"
        closedby="any"
        className="m-auto w-[26rem] rounded-xl border bg-canvas p-5 text-ink shadow-xl backdrop:bg-[#0008]"
      >
        <form method="dialog" className="mb-3 flex items-center justify-between">
          <h2 className="text-base font-semibold">Keyboard</h2>
          <Button size="small">Close</Button>
        </form>
        <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-4 gap-y-2">
          {HELP.map(([keys, action]) => (
            <div key={action} className="contents">
              <dt className="space-x-1 text-right">
                {keys.map((key) => (
                  <kbd
                    key={key}
                    className={key === "…" ? "" : "rounded border bg-surface px-1.5 py-0.5 font-mono text-xs"}
                  >
                    {key}
                  </kbd>
                ))}
              </dt>
              <dd>{action}</dd>
            </div>
          ))}
        </dl>
      </dialog>
    </>
  );
}
