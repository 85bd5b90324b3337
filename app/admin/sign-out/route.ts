import { route } from "@/app/_lib/route";
import { getSession, seeAdmin } from "@/app/_lib/session";

export const POST = route(async () => {
  (await getSession()).destroy();
  return seeAdmin();
});
