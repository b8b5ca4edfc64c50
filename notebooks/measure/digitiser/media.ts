import { clockOf } from "../../../calibration/track/clock.ts";
import { InputError } from "../../../engine/input-error.ts";
import { practiceStrobe } from "../../../reports/practice-strobe.ts";
import type { Clicks } from "../entries.ts";

/** A picture or a video, held in memory only. */
export interface Media {
  readonly about: Clicks["media"];
  readonly picture: CanvasImageSource;
  /** For each frame of a video, the even frames since the first. Empty for a picture. */
  readonly ticks: readonly number[];
  /** Resolves once `picture` shows that frame, or a later request has overtaken it. */
  show(frame: number): Promise<void>;
}

const VIDEO_NAME = /\.(mp4|m4v|mov|webm|mkv|avi|mts|m2ts|wmv|mpe?g|3gp|ogv)$/i;
const PICTURE_NAME = /\.(png|jpe?g|gif|webp|avif|bmp|svg|heic|heif|tiff?)$/i;

const isVideo = (file: File): boolean => file.type.startsWith("video/") || VIDEO_NAME.test(file.name);

export function isMedia(file: File): boolean {
  return isVideo(file) || file.type.startsWith("image/") || PICTURE_NAME.test(file.name);
}

export function openMedia(file: File): Promise<Media> {
  return isVideo(file) ? openVideo(file) : openPicture(file, "picture");
}

export function openPractice(): Promise<Media> {
  return openPicture(
    new File([practiceStrobe()], "practice-synthetic.svg", { type: "image/svg+xml" }),
    "practice",
  );
}

async function openPicture(file: File, kind: "picture" | "practice"): Promise<Media> {
  const picture = new Image();
  picture.src = URL.createObjectURL(file);
  await picture.decode().catch(() => {
    throw new InputError(
      `${file.name}: this browser cannot decode the picture. Save it as JPEG or PNG, and open that.`,
    );
  });
  const about = {
    name: file.name,
    bytes: file.size,
    kind,
    width: picture.naturalWidth,
    height: picture.naturalHeight,
  };
  return { about, picture, ticks: [], show: async () => {} };
}

/** From the container's own index. A phone's frames are not evenly spaced, and a video element does not say where they are. */
async function frameTimesOf(file: File): Promise<number[]> {
  const { ALL_FORMATS, BlobSource, EncodedPacketSink, Input } = await import("mediabunny");
  const track = await new Input({
    source: new BlobSource(file),
    formats: ALL_FORMATS,
  }).getPrimaryVideoTrack();
  const times: number[] = [];
  if (track === null) return times;
  for await (const { timestamp } of new EncodedPacketSink(track).packets(undefined, undefined, {
    metadataOnly: true,
  })) {
    // A trimmed clip keeps frames from before its start, which are never shown.
    if (timestamp >= 0) times.push(timestamp);
  }
  return times.sort((earlier, later) => earlier - later);
}

function nextEvent(video: HTMLVideoElement, name: "loadeddata" | "seeked", failure: Error): Promise<void> {
  return new Promise((resolve, reject) => {
    video.addEventListener(name, () => resolve(), { once: true });
    video.onerror = () => reject(failure);
  });
}

async function openVideo(file: File): Promise<Media> {
  const undecodable = new InputError(
    `${file.name}: this browser cannot decode the video. Convert it to H.264 with every frame kept, and open that:\n` +
      "ffmpeg -i YOUR-CLIP -fps_mode passthrough -pix_fmt yuv420p -an converted.mp4\n" +
      "On an iPhone, choose Most Compatible under Settings, Camera, Formats, before you film.",
  );
  const video = Object.assign(document.createElement("video"), {
    muted: true,
    playsInline: true,
    preload: "auto",
  });
  const loaded = nextEvent(video, "loadeddata", undecodable);
  video.src = URL.createObjectURL(file);
  const [frameTimes] = await Promise.all([frameTimesOf(file).catch((): number[] => []), loaded]);
  // With an unknown codec, a browser may load the sound alone.
  if (video.videoWidth === 0 || frameTimes.length < 2) throw undecodable;
  const clock = clockOf(frameTimes);
  // A clip trimmed between two frames starts late. Chromium closes that gap and other browsers may not,
  // so a seek aims at the part of the frame on which both readings agree.
  const gap = frameTimes[0]! < clock.step ? frameTimes[0]! : 0;
  return {
    about: {
      name: file.name,
      bytes: file.size,
      kind: "video",
      width: video.videoWidth,
      height: video.videoHeight,
      rate: 1 / clock.step,
    },
    picture: video,
    ticks: clock.frames,
    show(frame) {
      const start = frameTimes[frame] ?? 0;
      const end = frameTimes[frame + 1] ?? 2 * start - (frameTimes[frame - 1] ?? 0);
      const seeked = nextEvent(video, "seeked", undecodable);
      // The middle of the frame, so that rounding cannot land on its neighbour.
      video.currentTime = (start + end - gap) / 2;
      return seeked;
    },
  };
}
