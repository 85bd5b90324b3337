import { posix } from "node:path";

/** The extensions that VLoc Bench counts as source. */
const LANGUAGES: Record<string, string> = {
  ".go": "Go",
  ".java": "Java",
  ".py": "Python",
  ".js": "JavaScript",
  ".jsx": "JavaScript",
  ".ts": "TypeScript",
  ".tsx": "TypeScript",
  ".rs": "Rust",
  ".rb": "Ruby",
  ".php": "PHP",
  ".c": "C",
  ".h": "C",
  ".cpp": "C++",
  ".hpp": "C++",
  ".cs": "C#",
  ".scala": "Scala",
  ".kt": "Kotlin",
  ".swift": "Swift",
};

/** The reference's rule for a manifest's labels. It matches inside words, so it also drops `attestation.go`. */
export function isReferenceLabel(path: string): boolean {
  const lowerCase = path.toLowerCase();
  return posix.extname(lowerCase) in LANGUAGES && !/test|_spec|spec\//.test(lowerCase);
}

/** The paper excludes a task whose patch spans more files. */
export const MAX_PATCH_FILES = 50;

export function isVendored(path: string): boolean {
  return /(^|\/)vendor\//.test(path);
}
