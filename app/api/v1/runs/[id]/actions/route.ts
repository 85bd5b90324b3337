import { privateRoute } from "@/app/_lib/private-route";
import { limitRate } from "@/app/_lib/rate-limit";
import { getStore } from "@/app/_lib/store";
import { getViewer } from "@/app/_lib/viewer";
import { readJson } from "@/lib/access/body";
import { presentRun } from "@/lib/api/runs";
import { actionInputSchema, actOnRun, assertMayAct } from "@/lib/submissions/actions";
import { readFields } from "@/lib/submissions/fields";
import { RUN_ACTIONS } from "@/lib/submissions/limits";

export const POST = privateRoute<{ id: string }>(200, async (request, { id }) => {
  const [store, viewer] = [await getStore(), await getViewer()];
  await assertMayAct(store.db, id, viewer);
  await limitRate(RUN_ACTIONS);
  return presentRun(
    await actOnRun(store, id, readFields(actionInputSchema, await readJson(request)), viewer),
  );
});
