// A relay to the tests' Postgres server that cuts the connection once at each statement that it has not seen.
import { once } from "node:events";
import { connect, createServer, type AddressInfo } from "node:net";

/** What a cut loses: the statement, which then never ran, or only its answer. */
export type Loss = "statement" | "answer";

/** The driver sends one statement at a time, as a Query message or as a Parse message without a name. */
function statementIn(chunk: Buffer) {
  const start = { Q: 5, P: 6 }[chunk.toString("latin1", 0, 1)];
  if (!start) return null;
  return chunk.toString("utf8", start, chunk.indexOf(0, start)).replace(/(\$\d+,?)+/g, "?");
}

/** Cuts begin with the first statement that matches `from`. `cut` holds the statements that met one. */
export async function startCuttingRelay(databaseUrl: string, loss: Loss, from: RegExp) {
  const target = new URL(databaseUrl);
  const cut = new Set<string>();
  const relay = createServer((client) => {
    const server = connect(Number(target.port), target.hostname);
    const hangUp = () => [client, server].forEach((socket) => socket.destroy());
    for (const socket of [client, server]) socket.setNoDelay().on("error", hangUp).on("close", hangUp);
    let doomed = false;
    client.on("data", (chunk: Buffer) => {
      const statement = statementIn(chunk);
      if (statement && !cut.has(statement) && (cut.size > 0 || from.test(statement))) {
        cut.add(statement);
        doomed = true;
      }
      if (doomed && loss === "statement") hangUp();
      else server.write(chunk);
    });
    server.on("data", (chunk) => (doomed ? hangUp() : client.write(chunk)));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const url = new URL(databaseUrl);
  url.host = `127.0.0.1:${(relay.address() as AddressInfo).port}`;
  return { url: url.href, cut, close: () => void relay.close() };
}
