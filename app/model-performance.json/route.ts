import { readQuery, route } from "@/app/_lib/route";
import { getStore } from "@/app/_lib/store";
import { readExactBoard } from "@/lib/api/leaderboard";
import { referenceFile } from "@/lib/leaderboard/reference-file";
import { viewSchema } from "@/lib/leaderboard/view";

export const GET = route(async (request) => {
  const { db } = await getStore();
  const view = readQuery(request, viewSchema.pick({ suite: true, table: true }));
  return Response.json(referenceFile(await readExactBoard(db, view)));
});
