// `npm run build`, and npm's own `prepare` step, after which `npx vloc` works and the package can be packed.
import { ensureBuilt, ensureInstalled, markInstalled } from "./ensure.js";

const justInstalled = process.env.npm_lifecycle_event === "prepare" && process.env.npm_command !== "pack";
if (justInstalled) markInstalled();
else ensureInstalled();
ensureBuilt();
