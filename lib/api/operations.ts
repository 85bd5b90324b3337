import { operations as episodes } from "./episodes";
import { operations as leaderboard } from "./leaderboard";
import type { Operation } from "./operation";
import { operations as reviews } from "./reviews";
import { operations as runs } from "./runs";
import { operations as status } from "./status";
import { operations as submissions } from "./submissions";
import { operations as tasks } from "./tasks";
import { operations as vulngym } from "./vulngym";

/** Every route of the API. */
export const OPERATIONS: readonly Operation[] = [
  leaderboard,
  vulngym,
  runs,
  reviews,
  episodes,
  tasks,
  submissions,
  status,
].flat();
