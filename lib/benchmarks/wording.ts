import { z } from "zod";
import { toolDefinitionSchema } from "@/lib/agent/trace";
import { hashJson } from "@/lib/hash";

/** Every sentence that the harness says to an agent. `system` and `user` hold `{placeholders}`. */
export const wordingSchema = z.object({
  name: z.string(),
  system: z.string(),
  user: z.string(),
  tools: z.array(toolDefinitionSchema),
  nudge: z.string(),
  over_budget: z.string(),
});
export type Wording = z.infer<typeof wordingSchema>;

/** The name is left out, so the same words from two sources are one wording. */
export function wordingHash({ name, ...words }: Wording): string {
  return hashJson(words);
}
