import { seededRandom, shuffled } from "@/lib/random";
import type { Candidate } from "../raw/recompute";

/** Every other pick is an episode that found a labelled file: those are few, and the ones worth inventing. */
export function sampleEpisodes(candidates: readonly Candidate[], count: number, seed: number): Candidate[] {
  const drawn = shuffled(candidates, seededRandom(seed));
  const turns = [drawn.filter(({ isHit }) => isHit), drawn.filter(({ isHit }) => !isHit)].flatMap((group) =>
    group.map((candidate, turn) => ({ candidate, turn })),
  );
  return turns
    .sort((a, b) => a.turn - b.turn)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}
