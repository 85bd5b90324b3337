import fc from "fast-check";
import "./isolate.js";

fc.configureGlobal({ seed: 20_261_225, numRuns: 200 });
