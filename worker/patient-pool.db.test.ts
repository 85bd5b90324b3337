import { expect, test } from "vitest";
import { useHome } from "@/tests/support/use-home";
import { patientPool } from "./patient-pool";

const home = useHome();

function poolThatTells(stopping: AbortSignal, onError = () => {}) {
  const codes: string[] = [];
  const pool = patientPool(home.store.pool, stopping, (error) => {
    codes.push(error.code);
    onError();
  });
  return { pool, codes };
}

test("a statement is repeated until it succeeds", async () => {
  let created;
  const create = () => void (created ??= home.store.pool.query("CREATE TABLE late AS SELECT 7 AS n"));
  const { pool, codes } = poolThatTells(new AbortController().signal, create);
  expect((await pool.query("SELECT n FROM late")).rows).toEqual([{ n: 7 }]);
  expect(codes[0]).toBe("42P01");
});

test("a value that Postgres cannot take is reported once, and ends nothing", async () => {
  const { pool, codes } = poolThatTells(new AbortController().signal);
  expect((await pool.query("SELECT $1::text", ["a\0b"])).rows).toEqual([]);
  expect(codes).toEqual(["22021"]);
});

test("a worker that is stopping gives up after three attempts", async () => {
  const { pool, codes } = poolThatTells(AbortSignal.abort());
  expect((await pool.query("SELECT n FROM absent")).rows).toEqual([]);
  expect(codes).toEqual(["42P01", "42P01", "42P01"]);
});
