import type { TestHome } from "./home";

/** Every row of every table as text, by table, the job queue included. */
export async function dumpDatabase({ store: { pool } }: TestHome) {
  const { rows: tables } = await pool.query(
    `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
    WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`,
  );
  const dump: Record<string, string[]> = {};
  for (const { name } of tables) {
    const { rows } = await pool.query(`SELECT t::text AS text FROM ${name} t ORDER BY 1`);
    dump[name] = rows.map(({ text }) => text);
  }
  return dump;
}
