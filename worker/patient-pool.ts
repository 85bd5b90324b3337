// graphile-worker does not survive a lost connection: nothing awaits its record of a job's end, so a failure
// there ends the process, and it keeps a failed first poll for good. So its statements never fail.
import pRetry from "p-retry";
import pg from "pg";

/** A worker that is stopping does not wait out an outage. Its jobs are freed when it is found dead. */
const ATTEMPTS_WHEN_STOPPING = 3;

/** Postgres' class 22: it cannot take a value, such as a NUL in a failed job's message, and never will. */
const isBadValue = (error: Error): boolean =>
  error instanceof pg.DatabaseError && !!error.code?.startsWith("22");

type OnConnect = Parameters<pg.Pool["connect"]>[0];

/** `pool` for the queue's runner. Each statement may take another connection, so it is not for transactions. */
export function patientPool(pool: pg.Pool, stopping: AbortSignal, onError: (error: Error) => void): pg.Pool {
  function query(statement: string | pg.QueryConfig, values?: unknown[]): Promise<{ rows: unknown[] }> {
    return pRetry(() => pool.query(statement, values), {
      retries: Infinity,
      minTimeout: 100,
      maxTimeout: 2000,
      onFailedAttempt: ({ error }) => onError(error),
      shouldRetry: ({ error, attemptNumber }) =>
        !isBadValue(error) && (!stopping.aborted || attemptNumber < ATTEMPTS_WHEN_STOPPING),
    }).catch(() => ({ rows: [] }));
  }

  /** Only its LISTEN connection is asked for with a callback. That one must be real, and it renews it by itself. */
  function connect(onConnect?: OnConnect): unknown {
    return onConnect ? pool.connect(onConnect) : Promise.resolve({ query, release() {} });
  }

  return Object.assign(Object.create(pool) as pg.Pool, { query, connect });
}
