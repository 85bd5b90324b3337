import { InvalidArgumentError, type Command } from "commander";
import { z } from "zod";

/** A commander parser that checks one flag's value against a schema. */
export function flag<Value>(schema: z.ZodType<Value>): (text: string) => Value {
  return (text) => {
    const parsed = schema.safeParse(text);
    if (parsed.success) return parsed.data;
    throw new InvalidArgumentError(parsed.error.issues.map(({ message }) => message).join("; "));
  };
}

const number = z.string().trim().min(1).pipe(z.coerce.number("Expected a number."));

export const wholeNumber = (min: number, max = 1_000_000): ((text: string) => number) =>
  flag(number.pipe(z.number().int().min(min).max(max)));

export const amount = flag(number.pipe(z.number().nonnegative()));

export function commaList(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

export function withExample(command: Command, ...lines: string[]): Command {
  return command.addHelpText("after", `\nExample:\n${lines.map((line) => `  ${line}`).join("\n")}`);
}
