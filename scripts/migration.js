// node scripts/migration.js NAME   writes the migration that takes the existing ones to prisma/schema.
// node scripts/migration.js        fails if one is missing.
// It runs Prisma's schema engine as WebAssembly, because the native one is a download.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import pg from "pg";

const MIGRATIONS = "prisma/migrations";
const read = (path) => readFileSync(path, "utf8");

const existing = readdirSync(MIGRATIONS).filter((name) => /^\d/.test(name));
const database = await PGlite.create();
for (const name of existing.sort()) await database.exec(read(`${MIGRATIONS}/${name}/migration.sql`));

/** The adapter knows neither "char" (18) nor name (19), which the catalogue is full of. */
const asText = (field) => ({
  ...field,
  dataTypeID: [18, 19].includes(field.dataTypeID) ? 25 : field.dataTypeID,
});
const pool = new pg.Pool();
pool.query = async ({ text, values }) => {
  const { fields, rows } = await database.query(text, values, { rowMode: "array" });
  // Postgres 18 also lists NOT NULL as a constraint, of a type that the engine cannot read.
  const type = fields.findIndex(({ name }) => name === "constraint_type");
  return { fields: fields.map(asText), rows: rows.filter((row) => row[type] !== "n") };
};

const wasm = readFileSync(
  new URL("schema_engine_bg.wasm", import.meta.resolve("@prisma/schema-engine-wasm")),
);
const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": bindings });
globalThis.PRISMA_WASM_PANIC_REGISTRY = { set_message: console.error };
bindings.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start();

const files = readdirSync("prisma/schema").map((path) => ({ path, content: read(`prisma/schema/${path}`) }));
const engine = await bindings.SchemaEngine.new(
  { datamodels: files.map(({ path, content }) => [path, content]) },
  () => {},
  bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool)),
);

async function migrated() {
  if (existing.length === 0) return { tag: "empty" };
  const { schema } = await engine.introspect({
    schema: { files: files.filter(({ path }) => path === "schema.prisma") },
    baseDirectoryPath: ".",
    force: true,
    compositeTypeDepth: 0,
    namespaces: null,
  });
  return { tag: "schemaDatamodel", ...schema };
}

const { exitCode, stdout: sql } = await engine.diff({
  from: await migrated(),
  to: { tag: "schemaDatamodel", files },
  script: true,
  exitCode: true,
  filters: { externalTables: [], externalEnums: [] },
});
await database.close();

const name = process.argv[2];
if (exitCode === 0) {
  console.log("The migrations match the schema.");
} else if (name) {
  const folder = `${MIGRATIONS}/${String(existing.length + 1).padStart(4, "0")}_${name}`;
  mkdirSync(folder);
  writeFileSync(`${folder}/migration.sql`, sql);
  console.log(`Wrote ${folder}/migration.sql`);
} else {
  console.error(`The schema has changes that no migration makes. Run: npm run migration NAME\n\n${sql}`);
  process.exitCode = 1;
}
