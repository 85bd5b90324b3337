import { jsonObjectSchema, type JsonObject, type ToolCall } from "@/lib/agent/trace";

/** Null when the model wrote something other than a JSON object. */
export function callArguments(call: ToolCall): JsonObject | null {
  try {
    return jsonObjectSchema.parse(JSON.parse(call.arguments));
  } catch {
    return null;
  }
}
