/** `wrong_files` as "Wrong files". */
export function inWords(name: string): string {
  return name
    .replaceAll("_", " ")
    .replace(/^api /, "API ")
    .replace(/^./, (first) => first.toUpperCase());
}
