import { z } from "zod";
import { plainResult } from "@/lib/agent/steps";
import type { JsonObject, Prompt, Reply, Step } from "@/lib/agent/trace";
import { DEFAULT_WORDING } from "@/lib/benchmarks/vloc/wording";
import { normalizeBaseUrl } from "./base-url";
import { FAILURES, RequestFailure, type FailureKind } from "./failure";
import { send } from "./http";
import { RequestError, requestReply } from "./request";
import { makeScrubber } from "./scrub";
import { settleParameter } from "./settle";
import { strayCallFix } from "./stray-calls";
import {
  PROBE_CHECKS,
  type EndpointAccess,
  type EndpointConfig,
  type ProbeCheck,
  type ProbeResult,
} from "./types";

type CheckName = ProbeCheck["name"];

const PROMPT: Prompt = {
  system: "You work in a source repository, and act only by calling tools.",
  user: "This is a connection test. Call the terminal tool with the command `ls`, then call submit_no_vulnerability_found.",
  tools: DEFAULT_WORDING.tools,
};

/** Long enough for a server that loads the model on its first request. */
const REQUEST = { retries: 1, backoffMs: 500, timeoutMs: 120_000 };
const MAX_ADJUSTMENTS = 8;

const CHECK_OF_FAILURE: Record<FailureKind, CheckName> = {
  connection: "URL",
  busy: "URL",
  malformed: "URL",
  address: "URL",
  certificate: "URL",
  route: "URL",
  too_large: "URL",
  key: "Key",
  quota: "Key",
  cyber_policy: "Key",
  refused: "Key",
  model: "Model",
  parameter: "Parameters",
  needs_responses: "Parameters",
  context_overflow: "Parameters",
  bad_request: "Parameters",
  tools: "Tool calling",
};

const modelListSchema = z.object({ data: z.array(z.object({ id: z.string() })) });

/** The models that a server lists; null where it has no such list. */
async function listModels(access: EndpointAccess, signal: AbortSignal): Promise<string[] | null> {
  try {
    const { body } = await send(access, { path: "/models", timeoutMs: 5000, signal });
    return modelListSchema.safeParse(body).data?.data.map(({ id }) => id) ?? null;
  } catch (error) {
    if (error instanceof RequestFailure) return null;
    throw error;
  }
}

function withV1(access: EndpointAccess): EndpointAccess | null {
  const url = new URL(access.baseUrl);
  if (url.pathname.endsWith("/v1")) return null;
  url.pathname = `${url.pathname.replace(/\/$/, "")}/v1`;
  return { ...access, baseUrl: url.href };
}

/** Looks for the two usual slips behind a failure: a missing `/v1`, and a model that the server does not have. */
async function diagnose(
  failure: RequestFailure,
  config: EndpointConfig,
  access: EndpointAccess,
  signal: AbortSignal,
): Promise<{ name: CheckName; fix: string }> {
  const usual = { name: CHECK_OF_FAILURE[failure.kind], fix: FAILURES[failure.kind].fix };
  if (!["route", "malformed", "model", "bad_request"].includes(failure.kind)) return usual;
  const models = await listModels(access, signal);
  const deeper = models ? null : withV1(access);
  if (deeper && (await listModels(deeper, signal)))
    return { name: "URL", fix: "Add /v1 to the end of the base URL." };
  if (!models?.length || models.includes(config.model_id) || failure.kind === "malformed") return usual;
  const shown = models.slice(0, 20).map((id) => makeScrubber(access).message(id).slice(0, 200));
  const more = models.length > shown.length ? ` and ${models.length - shown.length} more` : "";
  return { name: "Model", fix: `Use a model that the server lists: ${shown.join(", ")}${more}.` };
}

function asStep(reply: Reply, number: number): Step {
  const results = reply.tool_calls.map(({ id }) => plainResult(id, "output", "README.md\nsrc\n"));
  return {
    number,
    started_at: null,
    reply,
    results,
    nudge: results.length > 0 ? null : DEFAULT_WORDING.nudge,
  };
}

const hasCall = (step: Step): boolean => step.reply.tool_calls.length > 0;

function silenceFault(steps: readonly Step[], { runner }: EndpointConfig): { detail: string; fix: string } {
  const said = steps.map(({ reply }) => `${reply.reasoning ?? ""}\n${reply.content}`).join("\n");
  if (steps.some(({ reply }) => reply.refused))
    return { detail: "The model refused the test request.", fix: FAILURES.refused.fix };
  if (runner === "vllm_antares") {
    return {
      detail: "The model wrote no valid <tool_call> block.",
      fix: "Check that the server passes the text on unchanged. For a model other than Antares, use the vllm runner.",
    };
  }
  const stray = steps.map(({ reply }) => strayCallFix(reply.content)).find(Boolean) ?? strayCallFix(said);
  if (stray)
    return {
      detail: "The model called a tool, but the server left the call in the reply's text.",
      fix: stray,
    };
  if (steps.every(({ reply }) => reply.finish_reason === "length")) {
    return {
      detail: "The model reached its output limit before it called a tool.",
      fix: "Raise the output limit.",
    };
  }
  return { detail: "The model called no tool, though it was asked twice.", fix: FAILURES.tools.fix };
}

function passedChecks(
  config: EndpointConfig,
  access: EndpointAccess,
  changes: string[],
): Record<CheckName, string> {
  return {
    URL: "The server answers.",
    Key: access.apiKey ? "The key was not refused." : "No key was asked for.",
    Model: `The name ${config.model_id} was not refused.`,
    Parameters: changes.length > 0 ? `Settled: ${changes.join("; ")}.` : "None had to be changed.",
    "Tool calling": "The model called a tool.",
    "Tool results": "The server accepted a tool's result.",
  };
}

/**
 * Two turns with the model, which settle the parameters. The checks end at the first that fails.
 * Nothing in the result holds a secret or the server's address.
 */
export async function probeEndpoint(
  config: EndpointConfig,
  given: EndpointAccess,
  signal = new AbortController().signal,
): Promise<ProbeResult> {
  const access = { ...given, baseUrl: normalizeBaseUrl(given.baseUrl) };
  const steps: Step[] = [];
  const changes: string[] = [];
  let parameters: JsonObject = config.parameters;

  const result = (failed?: Omit<ProbeCheck, "ok">): ProbeResult => {
    const details = passedChecks(config, access, changes);
    const passed = PROBE_CHECKS.slice(0, failed && PROBE_CHECKS.indexOf(failed.name));
    const checks: ProbeCheck[] = passed.map((name) => ({ name, ok: true, detail: details[name], fix: null }));
    return { ok: !failed, checks: failed ? [...checks, { ...failed, ok: false }] : checks, parameters };
  };

  // A turn without a call gets one nudge, as it would in an episode.
  while (!steps.slice(0, -1).some(hasCall)) {
    if (steps.length === 2 && !steps.some(hasCall))
      return result({ name: "Tool calling", ...silenceFault(steps, config) });
    try {
      const reply = await requestReply(
        { ...config, parameters },
        access,
        { prompt: PROMPT, steps, signal },
        REQUEST,
      );
      steps.push(asStep(reply, steps.length + 1));
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const { failure } = error;
      const settled = changes.length < MAX_ADJUSTMENTS && settleParameter(parameters, failure);
      if (!settled) {
        const cause = steps.some(hasCall)
          ? { name: "Tool results" as const, fix: FAILURES[failure.kind].fix }
          : await diagnose(failure, config, access, signal);
        return result({ ...cause, detail: failure.message });
      }
      parameters = settled.parameters;
      changes.push(settled.change);
    }
  }
  return result();
}
