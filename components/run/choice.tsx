import type { ReactNode } from "react";
import { SelectField } from "@/components/ui/field";

interface Props {
  label: string;
  name: string;
  value: string | undefined;
  options: (readonly [value: string, label: string])[];
}

/** One menu of a filter. A value from the URL that it does not offer is added, so that it can be seen and cleared. */
export function Choice({ label, name, value = "", options }: Props): ReactNode {
  const isOffered = value === "" || options.some(([offered]) => offered === value);
  return (
    <SelectField label={label} name={name} defaultValue={value}>
      <option value="">Any</option>
      {!isOffered && <option value={value}>{value}</option>}
      {options.map(([offered, text]) => (
        <option key={offered} value={offered}>
          {text}
        </option>
      ))}
    </SelectField>
  );
}
