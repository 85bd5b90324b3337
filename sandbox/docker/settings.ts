import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { z } from "zod";
import { SandboxError } from "../types";

const settingsSchema = z.object({
  VLOC_HOME: z.string().default(".vloc"),
  VLOC_HOST_HOME: z.string().refine(isAbsolute, "must be an absolute path").optional(),
  VLOC_SANDBOX_BASE_IMAGE: z
    .string()
    .trim()
    .regex(/^[\w][\w.:/@-]*$/, "must be an image name, such as ubuntu:24.04")
    .default("ubuntu:24.04"),
});

export interface DockerSettings {
  baseImage: string;
  /** Where the engine finds a folder of ours. It differs when this process is itself in a container. */
  hostPath(directory: string): string;
}

export function readDockerSettings(): DockerSettings {
  const set = Object.entries(process.env).filter(([, value]) => value !== "");
  const { data, error } = settingsSchema.safeParse(Object.fromEntries(set));
  if (error) {
    throw new SandboxError(error.issues.map(({ path, message }) => `${path.join()} ${message}.`).join(" "));
  }
  return {
    baseImage: data.VLOC_SANDBOX_BASE_IMAGE,
    hostPath(directory) {
      const inside = relative(data.VLOC_HOME, directory);
      const isOutside = inside.split(sep)[0] === "..";
      return !data.VLOC_HOST_HOME || isOutside ? resolve(directory) : join(data.VLOC_HOST_HOME, inside);
    },
  };
}
