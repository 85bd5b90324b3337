import type { JobGroup } from "../job-group";
import { starterJobs } from "./starter";

export const JOB_GROUPS: readonly JobGroup[] = [starterJobs];
