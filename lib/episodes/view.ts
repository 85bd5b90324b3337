// What an episode's page has open, as it stands in the URL. Light: client components import it.

export const PANELS = ["replay", "repository", "patch", "prompt", "details"] as const;
export type Panel = (typeof PANELS)[number];

export interface EpisodeView {
  /** Without one, the first step shows, or the latest while the episode runs. */
  step?: number;
  panel?: Panel;
  file?: string;
  line?: number;
  show?: "all";
  answer?: "hidden";
}
