// Posts the report in FILE as a comment, or updates the one that an earlier run posted.
import { existsSync, readFileSync } from "node:fs";
import { callGitHub, pullRequest } from "./github.js";

const MARKER = "<!-- vloc-review -->";
const PAGE_SIZE = 100;
const NO_REPORT = "## The review did not finish\n\nThe log of the Review entries workflow has the cause.\n";
const [file] = process.argv.slice(2);

/** Anyone can type the marker, so the author counts too. */
async function findOwnComment() {
  for (let page = 1; ; page++) {
    const path = `issues/${pullRequest.number}/comments?per_page=${PAGE_SIZE}&page=${page}`;
    const comments = await (await callGitHub(path)).json();
    const own = comments.find(
      ({ user, body }) => user?.login === "github-actions[bot]" && body.startsWith(MARKER),
    );
    if (own || comments.length < PAGE_SIZE) return own;
  }
}

const report = existsSync(file) ? readFileSync(file, "utf8") : NO_REPORT;
const body = { body: `${MARKER}\n${report}\nReviewed at ${pullRequest.head.sha}.` };
const own = await findOwnComment();
if (own) await callGitHub(`issues/comments/${own.id}`, { method: "PATCH", body });
else await callGitHub(`issues/${pullRequest.number}/comments`, { method: "POST", body });
