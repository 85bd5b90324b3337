import { resolve } from "node:path";
import { z } from "zod";
import { validate } from "./validate";

export type Environment = Record<string, string | undefined>;

/** Reads variables through a schema. An empty variable, as Compose writes an unset one, counts as unset. */
export function readEnvironment<Schema extends z.ZodType>(
  schema: Schema,
  env: Environment = process.env,
): z.output<Schema> {
  const set = Object.entries(env).filter(([, value]) => value !== "");
  return validate(schema, Object.fromEntries(set), "Environment");
}

const storeSchema = z.object({
  VLOC_HOME: z.string().default(".vloc"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must look like postgres://user:password@host:5432/database")
    .optional(),
});

export interface Settings {
  /** Absolute path of VLOC_HOME. */
  home: string;
  /** Null means the embedded database. */
  databaseUrl: string | null;
}

export function readSettings(env: Environment = process.env): Settings {
  const { VLOC_HOME, DATABASE_URL } = readEnvironment(storeSchema, env);
  return { home: resolve(/* turbopackIgnore: true */ VLOC_HOME), databaseUrl: DATABASE_URL ?? null };
}
