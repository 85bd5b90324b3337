import type { Budgets } from "@/lib/benchmarks/protocol";

const OPENING_TOKENS = 1000;
/** The default 2,000 characters of output, at four characters a token. */
const OUTPUT_TOKENS = 500;
const REPLY_TOKENS = 150;

export interface Tokens {
  prompt: number;
  completion: number;
}

/** An episode that spends every command and fills every output. Each turn sends the whole history again. */
export function episodeTokens({ max_terminal_calls: calls }: Budgets): Tokens {
  const turns = calls + 1;
  const history = ((calls * turns) / 2) * (OUTPUT_TOKENS + REPLY_TOKENS);
  return { prompt: turns * OPENING_TOKENS + history, completion: turns * REPLY_TOKENS };
}
