import { z } from "zod";
import { toolDefinitionSchema } from "../trace";

/** Tool definitions, bare or inside the `{type, function}` wrapper of the chat API. */
export const toolListSchema = z.array(
  z.preprocess(
    (tool) => (typeof tool === "object" && tool !== null && "function" in tool ? tool.function : tool),
    toolDefinitionSchema,
  ),
);
