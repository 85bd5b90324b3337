import fc from "fast-check";

fc.configureGlobal({ seed: 20_261_225, numRuns: 200 });

// Tests use only the engine and the database that were started for them, never the user's own.
process.env.DOCKER_HOST = process.env.VLOC_TEST_DOCKER_HOST ?? "unix:///nonexistent/docker.sock";
for (const name of ["DATABASE_URL", "VLOC_HOME", "VLOC_API_KEY", "VLOC_SECRET", "VLOC_ADMIN_TOKEN", "PORT"]) {
  Reflect.deleteProperty(process.env, name);
}
