import clsx from "clsx";
import { type ComponentProps, type ReactNode, useId } from "react";

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  /** Of the whole field, not of its control. */
  className?: string;
}

interface ControlProps {
  id: string;
  "aria-describedby": string | undefined;
  "aria-invalid": true | undefined;
}

const CONTROL =
  "w-full rounded-md border border-line-strong/60 bg-canvas px-2.5 placeholder:text-muted disabled:opacity-50 aria-invalid:border-bad";

function Field({
  label,
  hint,
  error,
  className,
  children,
}: FieldProps & { children: (control: ControlProps) => ReactNode }): ReactNode {
  const id = useId();
  const notesId = hint || error ? `${id}-notes` : undefined;
  return (
    <div className={clsx("min-w-0", className)}>
      <label htmlFor={id} className="mb-1 block text-xs font-medium">
        {label}
      </label>
      {children({ id, "aria-describedby": notesId, "aria-invalid": error ? true : undefined })}
      {notesId && (
        <div id={notesId} className="mt-1 space-y-0.5 text-xs">
          {error && <p className="font-medium text-bad">{error}</p>}
          {hint && <p className="text-muted">{hint}</p>}
        </div>
      )}
    </div>
  );
}

export function InputField(props: FieldProps & ComponentProps<"input">): ReactNode {
  const { label, hint, error, className, ...input } = props;
  return (
    <Field {...{ label, hint, error, className }}>
      {(control) => (
        <input
          className={clsx(CONTROL, "h-9 file:mr-3 file:h-full file:font-medium")}
          {...input}
          {...control}
        />
      )}
    </Field>
  );
}

export function SelectField(props: FieldProps & ComponentProps<"select">): ReactNode {
  const { label, hint, error, className, ...select } = props;
  return (
    <Field {...{ label, hint, error, className }}>
      {(control) => <select className={clsx(CONTROL, "h-9")} {...select} {...control} />}
    </Field>
  );
}

export function TextareaField(props: FieldProps & ComponentProps<"textarea">): ReactNode {
  const { label, hint, error, className, ...textarea } = props;
  return (
    <Field {...{ label, hint, error, className }}>
      {(control) => <textarea className={clsx(CONTROL, "block py-2")} {...textarea} {...control} />}
    </Field>
  );
}

export function CheckboxField(props: Omit<FieldProps, "error"> & ComponentProps<"input">): ReactNode {
  const { label, hint, className, ...input } = props;
  return (
    <label className={clsx("flex items-start gap-2", className)}>
      <input type="checkbox" className="mt-0.5 size-4 shrink-0 accent-accent" {...input} />
      <span>
        {label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}
