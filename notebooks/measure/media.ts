/** The pictures and clips that are open. They stay in memory: a study keeps only enough to know them again. */
import { effect, signal, type ReadonlySignal } from "@preact/signals-core";
import { z } from "zod";
import sampleUrl from "../../data/synthetic-shots.mp4?url";
import { InputError } from "../../engine/input-error.ts";
import { practiceStrobe } from "../../reports/practice-strobe.ts";
import { attempt } from "../../workbench/shell/notify.ts";
import { isClipName, isSynthetic } from "../../workbench/video/clip-file.ts";
import type { Frame, Video } from "../../workbench/video/webcodecs.ts";

export const aboutMedia = z.object({
  name: z.string(),
  bytes: z.number(),
  kind: z.enum(["picture", "video", "practice"]),
  width: z.number(),
  height: z.number(),
  /** The frames a second that a video's file states. */
  rate: z.number().optional(),
  frames: z.number().optional(),
  synthetic: z.boolean().optional(),
});

export type About = z.infer<typeof aboutMedia>;

export interface Media {
  readonly about: About;
  readonly file: File;
  readonly video?: Video;
  picture(frame: number): Promise<CanvasImageSource>;
}

export const SAMPLE_NAME = "synthetic-shots.mp4";
/** Asking for videos is what makes a phone open its camera roll. */
export const CLIP_TYPES = "video/*,.mp4,.mov,.m4v,.mkv,.webm";
const PICTURE_NAME = /\.(png|jpe?g|gif|webp|avif|bmp|svg|heic|heif|tiff?)$/i;

const opened = signal<readonly Media[]>([]);

export const isVideo = (file: File): boolean => file.type.startsWith("video/") || isClipName(file.name);
export const isPicture = (file: File): boolean =>
  file.type.startsWith("image/") || PICTURE_NAME.test(file.name);

/** A phone may give a clip a new name each time that it is picked. */
export function isSame(first: About, second: About | undefined): boolean {
  if (first.kind !== second?.kind) return false;
  const isRenamed = first.frames !== undefined && first.frames === second.frames;
  return (
    first.kind === "practice" || (first.bytes === second.bytes && (first.name === second.name || isRenamed))
  );
}

/** Undefined after a reload, until the user opens the file again. */
export function mediaFor(about: About | undefined): Media | undefined {
  return opened.value.find((media) => isSame(media.about, about));
}

function keep(media: Media): Media {
  const earlier = opened.peek().find(({ about }) => isSame(about, media.about));
  // The newer file is the likelier to be still where the browser found it.
  opened.value = [...opened.peek().filter((other) => other !== earlier), media];
  return media;
}

export async function openMedia(file: File): Promise<Media> {
  return keep(await (isVideo(file) ? openClip(file) : openPicture(file, "picture")));
}

export async function openPractice(): Promise<Media> {
  const file = new File([practiceStrobe()], "practice-synthetic.svg", { type: "image/svg+xml" });
  return keep(await openPicture(file, "practice"));
}

export async function openSample(): Promise<Media> {
  const response = await fetch(sampleUrl).catch(() => null);
  if (!response?.ok)
    throw new InputError("The sample clip could not be loaded. Check that the server is running.");
  return openMedia(new File([await response.blob()], SAMPLE_NAME, { type: "video/mp4" }));
}

async function openPicture(file: File, kind: "picture" | "practice"): Promise<Media> {
  const image = new Image();
  image.src = URL.createObjectURL(file);
  await image.decode().catch(() => {
    throw new InputError(
      `${file.name}: this browser cannot decode the picture. Save it as JPEG or PNG, and open that.`,
    );
  });
  const { naturalWidth: width, naturalHeight: height } = image;
  return {
    about: { name: file.name, bytes: file.size, kind, width, height },
    file,
    picture: async () => image,
  };
}

async function openClip(file: File): Promise<Media> {
  const video = await (await import("../../workbench/video/webcodecs.ts")).openVideo(file);
  const about: About = {
    name: file.name,
    bytes: file.size,
    kind: "video",
    ...video.upright,
    rate: video.frameRate,
    frames: video.frameCount,
    synthetic: isSynthetic(video),
  };
  async function picture(wanted: number): Promise<CanvasImageSource> {
    const context = blankCanvas(about.width, about.height);
    for await (const frame of video.frames(wanted, wanted)) drawUpright(context, frame);
    return context.canvas;
  }
  return { about, file, video, picture };
}

export function blankCanvas(width: number, height: number): OffscreenCanvasRenderingContext2D {
  return new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
}

/** Turned as the file asks, but never mirrored: the measured pixels are not. */
export function drawUpright(context: OffscreenCanvasRenderingContext2D, { sample }: Frame): void {
  sample.setFlip(false);
  sample.draw(context, 0, 0);
}

/** Gives a function that runs its pieces of work one after another, whether or not they fail. */
export function takingTurns(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const turn = last.then(work);
    last = turn.catch(() => {});
    return turn;
  };
}

/** The picture of the wanted frame, or null while it is decoded. Frames that a drag passes meanwhile are skipped. */
export function pictureOf(
  media: () => Media | undefined,
  frame: () => number,
): ReadonlySignal<CanvasImageSource | null> {
  const picture = signal<CanvasImageSource | null>(null);
  const inTurn = takingTurns();
  effect(() => {
    const source = media();
    const wanted = source?.video ? frame() : 0;
    let isWanted = source !== undefined;
    picture.value = null;
    void attempt(() =>
      inTurn(async () => {
        const decoded = isWanted ? await source?.picture(wanted) : undefined;
        if (decoded && isWanted) picture.value = decoded;
      }),
    );
    return () => void (isWanted = false);
  });
  return picture;
}
