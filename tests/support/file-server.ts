import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

/** Plays GitHub or a registry: each path has a body or a handler, and any other is a 404. */
export async function startFileServer(routes: Record<string, Buffer | string | RequestListener> = {}) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const [path = ""] = String(request.url).split("?");
    requests.push(path);
    const route = routes[path];
    if (typeof route === "function") route(request, response);
    else response.writeHead(route === undefined ? 404 : 200).end(route);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    routes,
    requests,
    close: () => void server.close().closeAllConnections(),
  };
}
