import { useSyncExternalStore } from "react";

const NEVER_CHANGES = (): (() => void) => () => {};

/** False until the page's script runs. Before that a form would lose what is typed into it. */
export function useIsInteractive(): boolean {
  return useSyncExternalStore(
    NEVER_CHANGES,
    () => true,
    () => false,
  );
}
