export interface LineCounts {
  /** Lines that are not blank, comments included. */
  lines: number;
  comments: number;
}

// A `*` opens a line of a block comment only before a space or a slash: `*pointer = 0` is code.
const SLASH_COMMENT = /^(\/\/|\/\*|\*(\s|\/|$))/;
const HASH_COMMENT = /^#/;

/** Goes by how a line begins, so a docstring counts as code. */
export function countLines(text: string, language: string): LineCounts {
  const comment = ["Python", "Ruby"].includes(language) ? HASH_COMMENT : SLASH_COMMENT;
  const counts = { lines: 0, comments: 0 };
  for (const [line] of text.matchAll(/\S[^\r\n]*/g)) {
    counts.lines++;
    if (comment.test(line)) counts.comments++;
  }
  return counts;
}
