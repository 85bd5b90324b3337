import { afterAll, beforeAll, inject } from "vitest";
import { makeHome, type TestHome } from "./home";
import { postgresServer } from "./needs";

/** One home for the tests of a file or a `describe`. In a `*.db.test.ts` file they run on both databases. */
export function useHome(): TestHome {
  const context = {} as TestHome;
  beforeAll(async () => {
    Object.assign(context, await makeHome(inject("project") === "postgres" ? postgresServer : null));
  });
  afterAll(() => context.close?.());
  return context;
}
