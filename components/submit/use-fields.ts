import { type ChangeEvent, type RefObject, useEffect, useRef, useState } from "react";
import type { Failure } from "@/components/ui/call-api";

export interface BoundField {
  name: string;
  value: string;
  error: string | undefined;
  onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => void;
}

export interface Fields<Name extends string> {
  values: Record<Name, string>;
  set(changes: Partial<Record<Name, string>>): void;
  /** The props of one control. */
  bind(name: Name): BoundField;
  fail(failure: Failure | null): void;
  /** What the last failure said, unless it all stands beside the fields. */
  message: string | null;
}

/** A form's values and faults. After a failure the first faulty control takes the focus. */
export function useFields<Name extends string>(
  initial: Record<Name, string>,
): [Fields<Name>, RefObject<HTMLFormElement | null>] {
  const [values, setValues] = useState(initial);
  const [failure, setFailure] = useState<Failure | null>(null);
  const [edited, setEdited] = useState<string[]>([]);
  const form = useRef<HTMLFormElement>(null);

  useEffect(() => form.current?.querySelector<HTMLElement>("[aria-invalid]")?.focus(), [failure]);

  const faulty = Object.keys(failure?.fields ?? {});
  const fields: Fields<Name> = {
    values,
    set(changes) {
      setValues((before) => ({ ...before, ...changes }));
      setEdited((before) => [...new Set([...before, ...Object.keys(changes)])]);
    },
    bind: (name) => ({
      name,
      value: values[name],
      error: edited.includes(name) ? undefined : failure?.fields[name],
      onChange: ({ target }) => fields.set({ [name]: target.value } as Partial<Record<Name, string>>),
    }),
    fail(next) {
      setFailure(next);
      setEdited([]);
    },
    message: faulty.length > 0 && faulty.every((name) => name in values) ? null : (failure?.message ?? null),
  };
  return [fields, form];
}
