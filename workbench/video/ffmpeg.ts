/** Exact frames of a clip in Node, from the ffmpeg and ffprobe on PATH. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { basename, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { max, min } from "d3";
import {
  type Box,
  type Clip,
  CLIP_LIMITS,
  type FrameRequest,
  type Picture,
  type Plane,
} from "../../calibration/film/clip.ts";
import { InputError } from "../../engine/input-error.ts";
import { explainFault, readUpTo } from "../store/files.ts";
import { checkSquarePixels, type ClipFile, refusal, usualInterval } from "./clip-file.ts";

/** Only a local file in a real container: a playlist could name other files, or addresses. */
const LOCAL_ONLY =
  "-protocol_whitelist file -format_whitelist mov,matroska,avi,mpegts,mpeg,asf,flv,ogg".split(" ");
/** Starting ffmpeg again at a later key frame takes about as long as decoding this many pixels. */
const RESTART_PIXELS = 1e8;
/** ffmpeg limits the depth of an expression. */
const SPANS_AT_ONCE = 50;

interface Probe {
  readonly streams?: readonly {
    readonly width?: number;
    readonly height?: number;
    readonly time_base: string;
    readonly sample_aspect_ratio?: string;
    readonly side_data_list?: readonly { readonly rotation?: number }[];
  }[];
  readonly packets?: readonly { readonly pts?: number; readonly dts?: number; readonly flags: string }[];
  readonly format?: { readonly format_name: string; readonly tags?: { comment?: string; COMMENT?: string } };
}

interface Source {
  readonly path: string;
  readonly whole: Box;
  /** Each frame's time stamp in ticks, in the order of showing. Phones drop frames, so they need not be even. */
  readonly stamps: readonly number[];
  readonly secondsPerTick: number;
  /** The frames at which decoding can start. Empty where seeking is not exact. */
  readonly keyFrames: readonly number[];
}

type Span = FrameRequest["spans"][number];

/** Runs one of the two programs. Leaving the loop over its output early ends it. */
async function* outputOf(program: string, path: string, args: readonly string[]): AsyncGenerator<Buffer> {
  const child = spawn(program, ["-v", "error", ...LOCAL_ONLY, ...args], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  try {
    await once(child, "spawn");
  } catch {
    throw new InputError(
      `${path}: reading a clip here needs ffmpeg, and ${program} is not on PATH. Install it (apt install ffmpeg, ` +
        "brew install ffmpeg, or winget install ffmpeg), or drop the clip on the Measure page, which needs none.",
    );
  }
  const ended = Promise.all([text(child.stderr), once(child, "close")]);
  try {
    yield* child.stdout;
    const [complaints, [code]] = await ended;
    if (code !== 0 || complaints.includes("partial file")) throw unreadable(path, complaints);
  } finally {
    child.kill("SIGKILL");
  }
}

function unreadable(path: string, complaints: string): InputError {
  if (/Decoder .*not found|no decoder found/i.test(complaints)) {
    return new InputError(
      `${path}: this ffmpeg lacks the clip's codec. Install a full build, or export the clip as H.264.`,
    );
  }
  return refusal(path, /partial file|moov atom not found/.test(complaints) ? "cutShort" : "damaged");
}

const urlOf = (path: string): string => `file:${resolve(path)}`;

function ratioOf(fraction: string): number {
  const [above, below] = fraction.split(/[/:]/);
  return Number(above) / Number(below);
}

export async function openClip(path: string): Promise<ClipFile> {
  try {
    readUpTo(path, 0);
  } catch (error) {
    throw explainFault(error, "read", path);
  }
  const entries = [
    "stream=width,height,time_base,sample_aspect_ratio:stream_side_data=rotation",
    "packet=pts,dts,flags:format=format_name:format_tags=comment",
  ].join(":");
  // One frame past the limit is enough for the clip to be refused.
  const args = `-select_streams V:0 -read_intervals %+#${CLIP_LIMITS.frames + 1} -of json=c=1 -show_entries ${entries}`;
  const probe = JSON.parse(await text(outputOf("ffprobe", path, [...args.split(" "), urlOf(path)]))) as Probe;
  const [stream] = probe.streams ?? [];
  // A clip trimmed on a phone keeps frames from before its start, marked to be discarded.
  const packets = (probe.packets ?? []).filter(({ flags }) => !flags.includes("D"));
  if (!stream?.width || !stream.height || packets.length < 2) throw refusal(path, "noPicture");
  checkSquarePixels(path, ratioOf(stream.sample_aspect_ratio ?? "1:1") || 1);
  const stamped = packets.every(({ pts }) => pts !== undefined);
  const frames = packets
    .map(({ pts, dts, flags }) => ({ stamp: (stamped ? pts : dts) ?? 0, isKey: flags.includes("K") }))
    .sort((a, b) => a.stamp - b.stamp);
  const seeks = stamped && /mov|matroska/.test(probe.format?.format_name ?? "");
  const source: Source = {
    path,
    whole: { left: 0, top: 0, width: stream.width, height: stream.height },
    stamps: frames.map(({ stamp }) => stamp),
    secondsPerTick: ratioOf(stream.time_base),
    keyFrames: seeks ? frames.flatMap(({ isKey }, frame) => (isKey ? [frame] : [])) : [],
  };
  const anticlockwise = stream.side_data_list?.find(({ rotation }) => rotation !== undefined)?.rotation ?? 0;
  return {
    name: basename(path),
    width: stream.width,
    height: stream.height,
    rotation: ((Math.round(-anticlockwise / 90) & 3) * 90) as Clip["rotation"],
    frameRate: 1 / (usualInterval(source.stamps) * source.secondsPerTick),
    frameCount: frames.length,
    comment: probe.format?.tags?.comment ?? probe.format?.tags?.COMMENT ?? "",
    async *read(request) {
      for (const spans of runsOf(source, request)) yield* decode(source, { ...request, spans });
    },
  };
}

const keyFrameFor = (source: Source, frame: number): number =>
  source.keyFrames.findLast((key) => key <= frame) ?? 0;

/** Cuts the spans to the frames wanted, and groups those that one run of ffmpeg should decode. */
function runsOf(source: Source, { spans, every }: FrameRequest): Span[][] {
  const runs: Span[][] = [];
  for (const span of spans) {
    const first = every * Math.ceil(Math.max(0, span.first) / every);
    const last = every * Math.floor(Math.min(span.last, source.stamps.length - 1) / every);
    if (first > last) continue;
    const run = runs.at(-1) ?? [];
    const skipped = keyFrameFor(source, first) - (run.at(-1)?.last ?? -Infinity);
    const joins =
      skipped * source.whole.width * source.whole.height < RESTART_PIXELS && run.length < SPANS_AT_ONCE;
    if (joins) run.push({ ...span, first, last });
    else runs.push([{ ...span, first, last }]);
  }
  return runs;
}

/** Holds every span's box, as far as whole blocks of `step` pixels fit in the frame. */
function cropFor(whole: Box, spans: readonly Span[], step: number): Box {
  const extent = (start: "left" | "top", size: "width" | "height"): [number, number] => {
    const blocks = Math.floor(whole[size] / step);
    const from = Math.min(blocks - 1, Math.max(0, Math.floor(min(spans, ({ box }) => box[start])! / step)));
    const to = Math.min(blocks, Math.ceil(max(spans, ({ box }) => box[start] + box[size])! / step));
    return [step * from, step * Math.max(1, to - from)];
  };
  const [[left, width], [top, height]] = [extent("left", "width"), extent("top", "height")];
  return { left, top, width, height };
}

async function* decode(source: Source, { spans, every, shrink }: FrameRequest): AsyncGenerator<Picture> {
  const { path, stamps, secondsPerTick } = source;
  const frames = spans.flatMap(({ first, last }) =>
    Array.from({ length: (last - first) / every + 1 }, (_, index) => first + index * every),
  );
  const box = cropFor(source.whole, spans, Math.max(2, shrink));
  const [width, height] = [box.width / shrink, box.height / shrink];
  const coarser = shrink > 1 ? 1 : 2;
  const [lumaSize, chromaSize] = [width * height, (width * height) / coarser ** 2];
  const data = new Uint8Array(lumaSize + 2 * chromaSize);
  const plane = (offset: number, by: number): Plane => {
    return { data, offset, stride: width / by, step: 1, width: width / by, height: height / by };
  };
  const planes = [plane(0, 1), plane(lumaSize, coarser), plane(lumaSize + chromaSize, coarser)] as const;

  // After a seek, the key frame's time stamp says where ffmpeg's own count of frames, n, begins.
  const start = keyFrameFor(source, frames[0]!);
  const seek = `-noaccurate_seek -seek_timestamp 1 -ss ${((stamps[start]! + 0.5) * secondsPerTick).toFixed(6)}`;
  const wanted = spans.map(({ first, last }) => `between(n,${first - start},${last - start})`).join("+");
  const filters = [
    start > 0 && `trim=start_pts=${stamps[start]}`,
    `select='not(mod(n+${start},${every}))*(${wanted})'`,
    `crop=${box.width}:${box.height}:${box.left}:${box.top}`,
    // Leaving out every other row costs nothing, and halves the work of averaging.
    shrink >= 4 && "field",
    shrink > 1 && `scale=${width}:${height}:flags=area`,
    `format=${shrink > 1 ? "yuv444p" : "yuv420p"}`,
  ];
  // Without -xerror a damaged frame would be skipped, and every later frame misnumbered.
  const args = [
    ...`-nostdin -xerror -copyts -noautorotate ${start > 0 ? `${seek} ` : ""}-i`.split(" "),
    urlOf(path),
    ...`-map 0:V:0 -vf ${filters.filter(Boolean).join()} -vsync passthrough -enc_time_base -1`.split(" "),
    ...`-frames:v ${frames.length} -f rawvideo pipe:1`.split(" "),
  ];

  let [given, filled] = [0, 0];
  for await (const chunk of outputOf("ffmpeg", path, args)) {
    for (let read = 0; read < chunk.length;) {
      const copied = chunk.copy(data, filled, read);
      read += copied;
      filled = (filled + copied) % data.length;
      if (filled > 0) continue;
      const frame = frames[given++]!;
      yield { frame, time: (stamps[frame]! - stamps[0]!) * secondsPerTick, box, planes };
    }
  }
  if (given < frames.length) throw refusal(path, "damaged");
}
