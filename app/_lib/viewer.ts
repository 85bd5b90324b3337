import { ANONYMOUS, type Viewer } from "@/lib/runs/visibility";

export function getViewer(): Promise<Viewer> {
  return Promise.resolve(ANONYMOUS);
}
