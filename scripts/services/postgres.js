import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { findProgram } from "../find-program.js";

const DEBIAN = "/usr/lib/postgresql";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Postgres refuses to run as root. */
async function unprivileged() {
  if (process.getuid() !== 0) return {};
  const id = async (flag) => Number((await execa("id", [flag, "nobody"])).stdout);
  return { uid: await id("-u"), gid: await id("-g") };
}

/** A throwaway server on loopback, unless VLOC_TEST_DATABASE_URL names one. */
export async function startPostgres({ durable = false } = {}) {
  if (process.env.VLOC_TEST_DATABASE_URL) return {};
  const folders = existsSync(DEBIAN)
    ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin"))
    : [];
  const initdb = folders.map((bin) => join(bin, "initdb")).findLast(existsSync) ?? findProgram(["initdb"]);
  if (!initdb) return { missing: "Install PostgreSQL, or name a server in VLOC_TEST_DATABASE_URL." };

  const user = await unprivileged();
  const data = mkdtempSync(join(tmpdir(), "vloc-postgres-"));
  if (user.uid) chownSync(data, user.uid, user.gid);
  const run = (program, ...args) =>
    execa(join(dirname(initdb), program), ["-D", data, ...args], { ...user, cwd: data });
  const port = await freePort();
  const settings = `-p ${port} -h 127.0.0.1 -k '' -c max_connections=300 -c fsync=${durable}`;
  await run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-locale", "--no-sync");
  await run("pg_ctl", "start", "--wait", "--log", join(data, "log"), "-o", settings);

  return {
    env: { VLOC_TEST_DATABASE_URL: `postgres://postgres@127.0.0.1:${port}/postgres` },
    async stop() {
      await run("pg_ctl", "stop", "--mode=immediate");
      rmSync(data, { recursive: true });
    },
  };
}
