import { ImageResponse } from "next/og";
import { route } from "@/app/_lib/route";
import { PREVIEW_SIZE, PreviewCard } from "@/components/model/preview-card";
import { IMAGE_CACHING, requireModel } from "../find-model";

export const GET = route<{ slug: string }>(async (request, { slug }) => {
  const model = await requireModel(request, slug);
  return new ImageResponse(<PreviewCard model={model} />, { ...PREVIEW_SIZE, headers: IMAGE_CACHING });
});
