import type { Command } from "commander";
import { createBackup } from "@/lib/backup/create";
import { rowCountOf, type Header } from "@/lib/backup/format";
import { restoreBackup } from "@/lib/backup/restore";
import { withStore } from "@/lib/db/prepare";
import type { Store } from "@/lib/db/types";
import type { OnProgress } from "@/lib/progress";
import { withExample } from "../flags";
import { print, printJson } from "../output";
import { withProgressBar } from "../progress-bar";

interface Flags {
  replace?: boolean;
  json?: boolean;
}

const CREATE = "vloc backup create vloc.backup.gz";
const RESTORE = "DATABASE_URL=postgres://… vloc backup restore vloc.backup.gz";

export function define(command: Command): void {
  withExample(command, CREATE, RESTORE);
  withExample(command.command("create <file>"), CREATE)
    .description("Save the database, embedded or not, while it is in use")
    .option("--json", "print what was saved as JSON")
    .action((file: string, flags: Flags) =>
      report("Saved", flags, (store, onProgress) => createBackup(store, file, onProgress)),
    );
  withExample(command.command("restore <file>"), RESTORE)
    .description("Fill a database from a backup, all or nothing")
    .option("--replace", "erase what the database holds")
    .option("--json", "print what was restored as JSON")
    .action((file: string, flags: Flags) =>
      report("Restored", flags, (store, onProgress) =>
        restoreBackup(store, file, { replace: flags.replace, onProgress }),
      ),
    );
}

async function report(
  verb: string,
  { json }: Flags,
  work: (store: Store, onProgress: OnProgress) => Promise<Header>,
): Promise<void> {
  const header = await withStore((store) => withProgressBar((onProgress) => work(store, onProgress)));
  if (json) return printJson(header);
  const runs = header.tables.find(({ name }) => name === "Run")?.rows;
  print(`${verb} ${runs} runs (${rowCountOf(header)} rows), as of ${header.created_at}.`);
}
