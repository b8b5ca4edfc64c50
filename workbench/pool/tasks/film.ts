/** Measuring a clip, in a browser's worker. */
import type { ClipAnalysis, ClipProgress, ClipSettings } from "../../../calibration/film/clip.ts";
import { fitFootage, watchClip, type Footage } from "../../../calibration/film/measure-clip.ts";
import type { Constants } from "../../../engine/constants.ts";
import { openVideo } from "../../video/webcodecs.ts";

export async function watch(
  { file, object }: { readonly file: File; readonly object?: boolean },
  onProgress: (progress: ClipProgress) => void,
): Promise<Footage> {
  const video = await openVideo(file);
  try {
    return await watchClip(video, { object, onProgress });
  } finally {
    video.close();
  }
}

export function fit(input: {
  readonly footage: Footage;
  readonly settings: ClipSettings;
  readonly constants: Constants;
}): ClipAnalysis {
  return fitFootage(input.footage, input.settings, input.constants);
}
