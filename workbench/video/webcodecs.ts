/** Exact frames of a clip in the browser, decoded by WebCodecs. The file is read in place, a piece at a time. */
import { bisectCenter } from "d3";
import {
  ALL_FORMATS,
  BlobSource,
  EncodedPacketSink,
  Input,
  IsobmffInputFormat,
  VideoSampleSink,
  type InputVideoTrack,
  type VideoSample,
} from "mediabunny";
import { CLIP_LIMITS, type Box, type Picture, type Plane } from "../../calibration/film/clip.ts";
import { InputError, isInputError, messageOf } from "../../engine/input-error.ts";
import { checkSquarePixels, evenFrames, refusal, usualInterval, type ClipFile } from "./clip-file.ts";

export interface Frame {
  readonly frame: number;
  /** Closed as soon as the next frame is asked for. */
  readonly sample: VideoSample;
}

export interface Video extends ClipFile {
  /** The size of the picture as it is shown. */
  readonly upright: { readonly width: number; readonly height: number };
  /** For each frame, the even frames since the first. It runs ahead of the count where the phone dropped some. */
  readonly ticks: readonly number[];
  /** Frames `first` to `last`, inclusive. */
  frames(first: number, last: number): AsyncGenerator<Frame>;
  /** Lets go of the file and of any decoder. */
  close(): void;
}

const CONVERT =
  "convert it to H.264 with every frame kept:\n" +
  "ffmpeg -i YOUR-CLIP -fps_mode passthrough -pix_fmt yuv420p -an converted.mp4";

/** Containers that cameras write, and that mediabunny does not read. */
const OTHER_CONTAINER = /\.(avi|wmv|flv|mpe?g)$/i;

/** Seconds by which a stated length may outrun the frames. MP4 and MOV state the picture's, and others the sound's too. */
const SLACK = { track: 0.25, file: 2 };

function undecodable(name: string, codec: string | null): InputError {
  if (typeof VideoDecoder === "undefined") {
    return new InputError(
      `${name}: this browser cannot read a video frame by frame. Use a recent Chrome, Edge, Firefox or Safari, ` +
        "and open the page at an https address or at localhost.",
    );
  }
  const what =
    codec === "hevc" ? "HEVC (H.265)" : codec === "avc" ? "this H.264" : (codec ?? "the clip's codec");
  return new InputError(
    `${name}: this browser cannot decode ${what}. Try another browser, or run winkbench track on the clip, or ${CONVERT}\n` +
      "Before you film on an iPhone, choose Most Compatible under Settings, Camera, Formats.",
  );
}

/** From the container's own index, in the order of showing. */
async function frameTimes(track: InputVideoTrack, name: string): Promise<number[]> {
  const times: number[] = [];
  let end = 0;
  const packets = new EncodedPacketSink(track).packets(undefined, undefined, { metadataOnly: true });
  for await (const { timestamp, duration } of packets) {
    end = Math.max(end, timestamp + duration);
    // A trimmed clip keeps frames from before its start, which are never shown.
    if (timestamp >= 0 && times.push(timestamp) > CLIP_LIMITS.frames) {
      const limit = CLIP_LIMITS.frames.toLocaleString("en-GB");
      throw new InputError(`${name}: the clip has more than ${limit} frames. Trim it into shorter clips.`);
    }
  }
  // mediabunny stops quietly where the data end, which would lose the later shots without a word.
  const slack = (await track.input.getFormat()) instanceof IsobmffInputFormat ? SLACK.track : SLACK.file;
  if (((await track.getDurationFromMetadata()) ?? 0) > end + slack) throw refusal(name, "cutShort");
  return times.sort((earlier, later) => earlier - later);
}

export async function openVideo(file: File): Promise<Video> {
  const input = new Input({ source: new BlobSource(file), formats: ALL_FORMATS });
  try {
    return await videoOf(input, file.name);
  } catch (error) {
    input.dispose();
    if (isInputError(error)) throw error;
    // A phone writes its index, the moov box, last. So a copy that stopped early has none.
    if (messageOf(error).includes("moov")) throw refusal(file.name, "cutShort");
    if (!OTHER_CONTAINER.test(file.name)) throw refusal(file.name, "damaged");
    throw new InputError(
      `${file.name}: this page reads MP4, MOV, WebM and MKV. Run winkbench track on the clip, or ${CONVERT}`,
    );
  }
}

async function videoOf(input: Input, name: string): Promise<Video> {
  const track = await input.getPrimaryVideoTrack();
  if (track === null) throw refusal(name, "noPicture");
  if (!(await track.canDecode())) throw undecodable(name, await track.getCodec());
  const times = await frameTimes(track, name);
  if (times[0] === times.at(-1)) throw refusal(name, "noPicture");
  const ticksPerSecond = await track.getTimeResolution();
  const stamps = times.map((time) => Math.round(time * ticksPerSecond));
  const { num, den } = await track.getPixelAspectRatio();
  const sink = new VideoSampleSink(track);

  async function* frames(first: number, wantedLast: number): AsyncGenerator<Frame> {
    const last = Math.min(wantedLast, times.length - 1);
    let frame = Math.max(first, 0);
    if (frame > last) return;
    try {
      for await (const sample of sink.samples(times[frame], times[last + 1])) {
        try {
          const shown = bisectCenter(times, sample.timestamp);
          if (shown < frame || sample.timestamp < 0) continue;
          // No neighbour may stand in for a frame that the decoder lost.
          if (shown > frame && times[shown] !== times[frame]) break;
          yield { frame, sample };
          if (++frame > last) return;
        } finally {
          sample.close();
        }
      }
    } catch {
      // A decoder's own complaint means nothing to a player.
    }
    throw refusal(name, "damaged");
  }

  return {
    name,
    width: await track.getCodedWidth(),
    height: await track.getCodedHeight(),
    rotation: await track.getRotation(),
    upright: { width: await track.getDisplayWidth(), height: await track.getDisplayHeight() },
    frameRate: ticksPerSecond / usualInterval(stamps),
    frameCount: times.length,
    ticks: evenFrames(stamps),
    comment: (await input.getMetadataTags()).comment ?? "",
    frames,
    async *read({ spans, every }) {
      checkSquarePixels(name, num / den);
      const copy = planeCopier();
      for (const { first, last, box } of spans) {
        for await (const { frame, sample } of frames(first, last)) {
          if (frame % every === 0)
            yield { frame, time: times[frame]! - times[0]!, ...(await copy(sample, box)) };
        }
      }
    },
    close: () => input.dispose(),
  };
}

/** The part of `box` that lies in the frame, widened to even pixels, as halved colour planes need. */
function evenBox({ left, top, width, height }: Box, frame: Pick<Box, "width" | "height">): Box {
  const extent = (start: number, size: number, whole: number): [number, number] => {
    const end = Math.min(2 * Math.floor(whole / 2), 2 * Math.ceil((start + size) / 2));
    const from = Math.max(0, Math.min(2 * Math.floor(start / 2), end - 2));
    return [from, Math.max(2, end - from)];
  };
  const [across, down] = [extent(left, width, frame.width), extent(top, height, frame.height)];
  return { left: across[0], top: down[0], width: across[1], height: down[1] };
}

/** Copies frames into one buffer, in the decoder's own layout: converting them would cost more than decoding. */
function planeCopier(): (sample: VideoSample, wanted: Box) => Promise<Omit<Picture, "frame" | "time">> {
  let buffer = new ArrayBuffer(0);
  return async (sample, wanted) => {
    const visible = sample.visibleRect;
    const box = evenBox(wanted, visible);
    const rect = {
      x: visible.left + box.left,
      y: visible.top + box.top,
      width: box.width,
      height: box.height,
    };
    // A frame that stays on the graphics card has no layout of its own.
    const format = sample.format ?? "RGBX";
    const options = sample.format ? { rect } : { rect, format: "RGBX" as const };
    const size = sample.format ? sample.allocationSize(options) : 4 * box.width * box.height;
    if (buffer.byteLength < size) buffer = new ArrayBuffer(size);
    const layout = await sample.copyTo(buffer, options);

    const bits = Number(/P(\d+)$/.exec(format)?.[1] ?? 8);
    const data = bits > 8 ? new Uint16Array(buffer) : new Uint8Array(buffer);
    const plane = (index: number, within: number, step: number, coarser = [1, 1]): Plane => ({
      data,
      offset: layout[index]!.offset / data.BYTES_PER_ELEMENT + within,
      stride: layout[index]!.stride / data.BYTES_PER_ELEMENT,
      step,
      width: box.width / coarser[0]!,
      height: box.height / coarser[1]!,
    });
    if (/^(RGB|BGR)/.test(format)) {
      const red = format.indexOf("R");
      return { box, rgb: true, planes: [plane(0, red, 4), plane(0, 1, 4), plane(0, 2 - red, 4)] };
    }
    const coarser = format.startsWith("I444") ? [1, 1] : format.startsWith("I422") ? [2, 1] : [2, 2];
    const chroma = (index: 0 | 1): Plane =>
      format === "NV12" ? plane(1, index, 2, coarser) : plane(1 + index, 0, 1, coarser);
    return { box, bits, planes: [plane(0, 0, 1), chroma(0), chroma(1)] };
  };
}
