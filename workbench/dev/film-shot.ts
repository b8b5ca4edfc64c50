import { BufferTarget, EncodedPacket, EncodedVideoPacketSource, Output, WebMOutputFormat } from "mediabunny";
import type { Page } from "playwright-core";

type Ends = readonly [x1: number, y1: number, x2: number, y2: number];

export const FILM = { width: 960, height: 400 };

/** Runs in the page, whose encoder does the work. The first end of each bar is red, and the second is green. */
async function encodeFrames(input: {
  frames: readonly Ends[];
  fps: number;
  width: number;
  height: number;
}): Promise<number[][]> {
  const { frames, fps, width, height } = input;
  const chunks: number[][] = [];
  const encoder = new VideoEncoder({
    output(chunk) {
      const bytes = new Uint8Array(chunk.byteLength);
      chunk.copyTo(bytes);
      chunks.push([...bytes]);
    },
    error: reportError,
  });
  encoder.configure({ codec: "vp8", width, height, bitrate: 2e7, framerate: fps });
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  for (const [index, [x1, y1, x2, y2]] of frames.entries()) {
    context.fillStyle = "#000";
    context.fillRect(0, 0, width, height);
    for (const [colour, x, y] of [
      ["#f00", x1, y1],
      ["#0f0", x2, y2],
    ] as const) {
      context.fillStyle = colour;
      context.beginPath();
      context.arc(x, y, 7, 0, 2 * Math.PI);
      context.fill();
    }
    const frame = new VideoFrame(canvas, { timestamp: (1e6 * index) / fps });
    encoder.encode(frame, { keyFrame: index === 0 });
    frame.close();
  }
  await encoder.flush();
  return chunks;
}

/** A WebM clip of a wink's two rim ends, one frame for each pair. */
export async function filmShot(page: Page, frames: readonly Ends[], fps: number): Promise<Buffer> {
  const chunks = await page.evaluate(encodeFrames, { frames, fps, ...FILM });
  const output = new Output({ format: new WebMOutputFormat(), target: new BufferTarget() });
  const source = new EncodedVideoPacketSource("vp8");
  output.addVideoTrack(source);
  await output.start();
  const decoderConfig = { codec: "vp8", codedWidth: FILM.width, codedHeight: FILM.height };
  for (const [index, bytes] of chunks.entries()) {
    const packet = new EncodedPacket(
      Uint8Array.from(bytes),
      index === 0 ? "key" : "delta",
      index / fps,
      1 / fps,
    );
    await source.add(packet, { decoderConfig });
  }
  await output.finalize();
  return Buffer.from(output.target.buffer as ArrayBuffer);
}
