import { readQuery, route } from "@/app/_lib/route";
import { getStore } from "@/app/_lib/store";
import { leaderboardOf, readExactBoard } from "@/lib/api/leaderboard";
import { viewSchema } from "@/lib/leaderboard/view";

export const GET = route(async (request) => {
  const { db } = await getStore();
  return Response.json(leaderboardOf(await readExactBoard(db, readQuery(request, viewSchema))));
});
