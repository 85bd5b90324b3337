import type { JobGroup } from "../job-group";
import { starterJobs } from "./starter";
import { submissionJobs } from "./submissions";

export const JOB_GROUPS: readonly JobGroup[] = [starterJobs, submissionJobs];
