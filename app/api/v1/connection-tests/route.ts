import { privateRoute } from "@/app/_lib/private-route";
import { limitRate } from "@/app/_lib/rate-limit";
import { getStore } from "@/app/_lib/store";
import { getViewer } from "@/app/_lib/viewer";
import { readJson } from "@/lib/access/body";
import type { ConnectionTestJson } from "@/lib/api/submissions";
import { requestConnectionTest } from "@/lib/submissions/connection-test";
import { readFields } from "@/lib/submissions/fields";
import { connectionTestInputSchema } from "@/lib/submissions/input";
import { CONNECTION_TESTS } from "@/lib/submissions/limits";

export const POST = privateRoute(202, async (request): Promise<ConnectionTestJson> => {
  const input = readFields(connectionTestInputSchema, await readJson(request));
  await limitRate(CONNECTION_TESTS);
  return { id: await requestConnectionTest(await getStore(), input, await getViewer()), checks: null };
});
