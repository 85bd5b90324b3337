// Wording and command policy may differ within a table, so they are shown wherever they do.
import { benchmarkNamed } from "@/lib/benchmarks";
import type { Protocol } from "@/lib/benchmarks/protocol";
import { wordingHash } from "@/lib/benchmarks/wording";
import type { Entry } from "./entry";

/** Badges for what is not our default. */
export function protocolBadges(protocol: Protocol): string[] {
  const { wording, commands } = protocol;
  const ours = wordingHash(benchmarkNamed(protocol.benchmark).wording(protocol));
  return [
    wording !== null && wording.hash !== ours && `${wording.name} wording`,
    commands !== null && commands !== "parsed" && `${commands} commands`,
  ].filter((badge) => badge !== false);
}

/** Which of the two differ among the protocols. */
export function mixedRules(protocols: readonly Protocol[]): string[] {
  const varies = (pick: (protocol: Protocol) => unknown): boolean => new Set(protocols.map(pick)).size > 1;
  return [
    varies(({ wording }) => wording?.hash) && "wording",
    varies(({ commands }) => commands) && "command policy",
  ].filter((rule) => rule !== false);
}

/** What a reader must know before comparing these entries with one another. */
export function comparabilityNotes(entries: readonly Entry[]): string[] {
  const protocols = entries.flatMap(({ run }) => run?.protocol ?? []);
  const mixed = mixedRules(protocols);
  return [
    mixed.length > 0 && `These runs differ in ${mixed.join(" and ")}, which can move a score by itself.`,
    protocols.length > 0 &&
      protocols.length < entries.length &&
      "The paper’s figures come from the reference harness, with its own wording and an unstated command policy, so runs stand beside them only roughly.",
  ].filter((note) => note !== false);
}
