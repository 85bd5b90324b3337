const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** Foreign text for one line or table cell of GitHub-flavoured Markdown: no markup, HTML or link survives. */
export function markdownText(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/[\\`*_[\]|~$@:]|(?<=www)\./gi, "\\$&")
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? character);
}
