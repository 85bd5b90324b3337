// Where a task's advisory, weakness and code are published. An id of an unknown form gets no link.
import type { Queries, Task } from "@/lib/db/types";
import { snapshotSourceSchema } from "@/lib/snapshots/source";
import { detailsSchema } from "@/lib/suites/draft";

export interface Reference {
  label: string;
  href: string | null;
}

export function referenceTo(id: string): Reference {
  const cwe = /^CWE-(\d+)$/.exec(id)?.[1];
  if (cwe) return { label: id, href: `https://cwe.mitre.org/data/definitions/${cwe}.html` };
  if (/^GHSA(-\w{4}){3}$/.test(id)) return { label: id, href: `https://github.com/advisories/${id}` };
  return { label: id, href: /^CVE-\d{4}-\d+$/.test(id) ? `https://www.cve.org/CVERecord?id=${id}` : null };
}

async function snapshotReference(db: Queries, id: string | null, commit?: string): Promise<Reference | null> {
  const row = id && (await db.snapshot.findUnique({ where: { id }, select: { source: true } }));
  const source = row ? snapshotSourceSchema.parse(row.source) : null;
  if (source?.kind === "npm") return { label: `${source.name}@${source.version}`, href: null };
  if (source?.kind !== "github") return commit ? { label: commit.slice(0, 12), href: null } : null;
  // Commits of equal content share a snapshot, so the task's own is preferred.
  const shown = commit ?? source.commit;
  return {
    label: shown.slice(0, 12),
    href: `https://github.com/${source.repository}/commit/${encodeURIComponent(shown)}`,
  };
}

export interface CodeLinks {
  vulnerable: Reference | null;
  patched: Reference | null;
  fix: Reference | null;
}

export async function readCodeLinks(db: Queries, task: Task): Promise<CodeLinks> {
  const details = detailsSchema.parse(task.details);
  const [vulnerable, patched] = await Promise.all([
    snapshotReference(db, task.vulnerableSnapshotId, details.vulnerable_commit),
    snapshotReference(db, task.patchedSnapshotId, details.patched_commit),
  ]);
  const { fixUrl } = task;
  const fix = fixUrl ? { label: fixUrl, href: /^https?:\/\//i.test(fixUrl) ? fixUrl : null } : null;
  return { vulnerable, patched, fix };
}
