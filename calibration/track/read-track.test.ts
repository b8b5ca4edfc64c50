import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { fixtureBytes } from "../../workbench/dev/known-answers.ts";
import { makeWorkbook, rowsXml } from "../../workbench/dev/make-workbook.ts";
import { sharedFolder } from "../../workbench/dev/shared-data.ts";
import { decodeText } from "../text/decode.ts";
import { analyseTrack } from "./analyse.ts";
import { readTracks, trackHeaders, trackText } from "./read-track.ts";
import { DEGREE } from "../../engine/units.ts";

const folder = sharedFolder("tracks");

const read = (text, settings) => readTracks(text, "clip.txt", settings).tracks;
const triples = ({ points }) =>
  points.map(({ tick, x, y }) => [tick, x, y].map((value) => Number(value.toFixed(9))));
const analyse = (track, settings = {}) => analyseTrack(track, settings, PRIOR_CONSTANTS);
const expectNear = ({ value }, truth) => expect(Math.abs(value / truth - 1)).toBeLessThan(0.01);

describe("the track reader", () => {
  it.each([
    ["a translated Tracker title", "masse A\nt\tx\ty\n0\t1.5\t2.5\n0.1\t1.6\t2.75\n"],
    ["columns in another order", "y,v_{y},t,θ,x\n2.5,,0,1,1.5\n2.75,3,0.1,1,1.6\n"],
    [
      "Tracker's pixel columns beside its own",
      "t,pixel_{x},pixel_{y},x,y\n0,9,9,1.5,2.5\n0.1,8,8,1.6,2.75\n",
    ],
    ["a row of units", "Pointages\nt;x;y\nms;m;m\n0;1,5;2,5\n100;1,6;2,75\n"],
    ["German headers", "Zeit [s];x-Position [m];Höhe [m]\n0;1,5;2,5\n0,1;1,6;2,75\n"],
    [
      "Vernier's velocity columns",
      '"VideoAnalysis: Time (s)","VideoAnalysis: X (m)","VideoAnalysis: Y (m)","VideoAnalysis: X Velocity (m/s)","VideoAnalysis: Y Velocity (m/s)"\n0,1.5,2.5,1,1\n0.1,1.6,2.75,1,1\n',
    ],
    ["commas as delimiter and decimal mark", "t,x,y\n0,000,1,500,2,500\n0,100,1,600,2,750\n"],
    [
      "the same with exponents and a frame column",
      "t,frame,x,y\n0,0E0,0,1,5E0,2,5E0\n1,0E−1,1,1,6E0,2,75E0\n",
    ],
    ["aligned columns under a comment", "# t     x     y\n  0.0   1.5   2.5\n  0.1   1.6   2.75\n"],
    ["full-width brackets", "t（ms）,x（m）,y（m）\n0,1.5,2.5\n100,1.6,2.75\n"],
    ["units among aligned columns", "t (s)  x (m)  y (m)\n0.0   1.5   2.5\n0.1   1.6   2.75\n"],
    ["a title that names an axis", "wink 3, height test\nt,x,y\n0,1.5,2.5\n0.1,1.6,2.75\n"],
    ["comments among the points", "t,x,y\n0,1.5,2.5\n# blurred from 0.02 to 0.08\n0.1,1.6,2.75\n"],
    ["a remark among the points", "t,x,y\n0,1.5,2.5\nlost,from,sight\n0.1,1.6,2.75\n"],
    [
      "Logger Pro's rows of short names and units",
      "Time\tX\tY\nt\tx\ty\nms\tm\tm\n\n0\t1.5\t2.5\n100\t1.6\t2.75\n",
    ],
    ["a point called P1", "Time (s),P1/0/X (m),P1/0/Y (m)\n0,1.5,2.5\n0.1,1.6,2.75\n"],
    ["distance and height", "Time (s),Distance (m),Height (m)\n0,1.5,2.5\n0.1,1.6,2.75\n"],
    ["ImageJ's other lengths", "t,X,Y,XM,YM,Width,Height\n0,1.5,2.5,1,2,9,9\n0.1,1.6,2.75,1,2,9,9\n"],
    ["MTrackJ's numbers", "Nr,TID,PID,x [pixel],y [pixel],t [sec]\n1,1,1,1.5,2.5,0\n2,1,2,1.6,2.75,0.1\n"],
    ["row numbers that have no title", "t x y\n1 0 1.5 2.5\n2 0.1 1.6 2.75\n"],
    ["row numbers and no header", "1 0 1.5 2.5\n2 0.1 1.6 2.75\n"],
    ["no header", "0 1.5 2.5\n0.1 1.6 2.75\n"],
    ["x in another unit than y", "t_s,x_cm,y_m\n0,150,2.5\n0.1,160,2.75\n"],
    ["missed frames", "t,x,y\n0,1.5,2.5\n0.02, , \n0.04,NaN,NaN\n0.06\n0.1,1.6,2.75\n"],
    [
      "settings above the header",
      "Frame rate,240\nOrigin,12,14\n\nt,x,y\n0,1.5,2.5\n0.1,1.6,2.75\nMean,1.55,2.6\n",
    ],
  ])("reads %s", (_, text) => {
    expect(read(text).map(triples)).toEqual([
      [
        [0, 1.5, 2.5],
        [0.1, 1.6, 2.75],
      ],
    ]);
  });

  it("reads pixels with three decimals after a comma as decimals, and says so", () => {
    const { tracks, warnings } = readTracks("Frame\tX\tY\n1\t123,456\t200,500\n", "clip.txt");
    expect(triples(tracks[0])).toEqual([[1, 123.456, 200.5]]);
    expect(warnings.map((warning) => warning.code)).toEqual(["decimal-commas"]);
  });

  it("splits tracks by their number, and by a header that comes again", () => {
    const numbered = "Track n°,Slice n°,X,Y,Distance,Velocity\n1,1,5,6,-1,-1\n1,2,6,7,1,1\n2,1,8,9,-1,-1\n";
    expect(read(numbered).map((track) => [track.points.length, track.unit, track.clock])).toEqual([
      [2, "px", "frames"],
      [1, "px", "frames"],
    ]);
    const stacked = read("mass A\nt,x,y\n0,1,2\n0.1,2,3\n\nmass B\nt,x,y\n0,4,5\n0.1,5,6\n", { rim: true });
    expect(stacked.map((track) => track.name)).toEqual(["mass A and mass B"]);
    expect(stacked[0].points[1].otherEnd).toEqual({ x: 5, y: 6 });
  });

  it.each([
    ["points lettered a and b", "t,a_x,a_y,b_x,b_y\n1,1,2,3,4\n2,5,6,7,9\n"],
    ["a clock after each point", "x,y,t,x,y,t\n1,2,1,7,9,2\n5,6,2,8,8,3\n"],
    ["four bare columns", "1,2,3,4\n5,6,7,9\n"],
    ["two clicks in each ImageJ slice", " ,X,Y,Slice\n1,1,2,1\n2,3,4,1\n3,5,6,2\n4,7,9,2\n"],
    ["Kinovea's named sections", "#T X Y\n\n# End 1\n1 1 2\n2 5 6\n\n# End 2\n1 3 4\n2 7 9\n"],
  ])("finds a rim in %s", (_, text) => {
    const [{ points }] = read(text, { rim: true });
    expect(points.at(-1)).toMatchObject({ x: 5, y: 6, otherEnd: { x: 7, y: 9 } });
  });

  it("takes ImageJ's frame for the clock when every slice is the first", () => {
    const [{ points }] = read("X,Y,Slice,Frame\n5,6,1,7\n6,8,1,8\n");
    expect(points.map(({ tick }) => tick)).toEqual([7, 8]);
  });

  it("finds the name and unit above a Kinovea spreadsheet's header", () => {
    const text = "Track\nLabel :\tWink\nCoords (x,y:cm; t:time)\nx\ty\tt\n1.5\t2.5\t0:00:00:03\n";
    expect(read(text)).toMatchObject([{ name: "Wink", unit: "cm", points: [{ tick: 0.03 }] }]);
  });

  it("tells whoever brings a saved project to export its data", () => {
    expect(() => read('<?xml version="1.0"?>\n<object class="TrackerPanel">')).toThrow(/export the data/);
  });

  it("takes the columns that the user names, by header or by position", () => {
    const text = "a,b,c,d\n2.5,7,0.5,1.5\n2.75,7,0.6,1.6\n";
    expect(trackHeaders(text, "clip.txt")).toEqual(["a", "b", "c", "d"]);
    expect(triples(read(text, { time: "c", x: "4", y: "A" })[0])[1]).toEqual([0.6, 1.6, 2.75]);
    expect(() => read(text, { x: "q" })).toThrow(/line 1: there is no column "q"/);
  });

  it("reads an attitude only when told to, and never Tracker's polar θ", () => {
    const text = "t,x,y,θ,lean (deg)\n0,1,0,0,0\n0.1,1,1,45,90\n0.2,0,1,90,180\n";
    expect(read(text)[0].points[1].attitude).toBeUndefined();
    expect(read(text, { attitude: "lean" })[0].points[1].attitude).toBeCloseTo(Math.PI / 2);
    expect(() => read(text, { attitude: "θ" })).toThrow(/polar angle/);
  });

  it("names every bad cell, with its line and cure", () => {
    expect(() => read("t,x,y\n0,1.5,2.5\n0.1,1.6,2.7O\n,1.7,2.9\n")).toThrow(
      /line 3, "y": "2.7O" is not a number. Did you mean 2.70\?\n.*line 4, "t": the point has no time/,
    );
  });

  it("refuses a rim of one point", () => {
    expect(() => read("t,x,y\n0,1,2\n", { rim: true })).toThrow(/a rim needs two/);
  });
});

describe("one shot of 2 m/s at 60°, as other programs export it", () => {
  const open = async (name, settings) =>
    readTracks(await trackText(fixtureBytes(`faults/${name}`), name), name, settings);
  const expectShot = (track, settings) => {
    const { gravity, speed, elevation } = analyse(track, settings);
    expectNear(gravity, 9.8);
    expectNear(speed, 2);
    expect(Math.abs(elevation.value / DEGREE - 60)).toBeLessThan(0.5);
  };

  it("MTrack2 with spaces", async () => {
    const { tracks } = await open("mtrack2-spaces.txt");
    expect(tracks).toMatchObject([{ unit: "px", clock: "frames" }]);
    expectShot(tracks[0], { fps: 60, scale: 2000 });
  });

  it("both ends of a Kinovea line", async () => {
    const [track] = (await open("kinovea-line.txt", { rim: true })).tracks;
    for (const { x, otherEnd } of track.points) expect(otherEnd.x - x).toBeCloseTo(0.022, 5);
    expectShot(track);
  });

  it("Kinovea's pixels", async () => {
    const { tracks } = await open("kinovea-pixels.txt");
    expect(tracks).toMatchObject([{ name: "Trajectory 1", unit: "px", yDown: false }]);
    expectShot(tracks[0], { scale: 2000 });
  });

  it("a Kinovea workbook, whose marker is no track", async () => {
    const { tracks, warnings } = await open("kinovea-marker.xlsx");
    expect(tracks).toMatchObject([{ name: "Pot shot", unit: "cm" }]);
    expect(warnings[0].message).toContain("lines 4 and 9");
    expectShot(tracks[0]);
  });

  it("Capstone, with units before the run's name", async () => {
    expectShot((await open("capstone-units.csv")).tracks[0]);
  });

  it("a workbook with a track in each tab", async () => {
    const { tracks } = await open("three-tabs.xlsx");
    expect(tracks.map(({ name }) => name)).toEqual(["Shot 1", "Shot 2", "Shot 3"]);
    for (const track of tracks) expectShot(track);
  });

  it("MTrackJ's project is refused in one line", async () => {
    await expect(open("mtrackj.mdf")).rejects.toThrow(/^.*export the data.*table.*$/);
  });
});

describe("nothing is dropped silently", () => {
  const POINTS = "0,1,2\n0.1,2,3\n";
  const said = (text, settings) => {
    const { guesses, warnings } = readTracks(text, "clip.txt", settings);
    return [guesses[0].value, ...warnings.map(({ message }) => message)].join("\n");
  };

  it.each([
    ["a column without a header", "t,x,y\n0.0,1.0,2,7\n0.1,2,3,8\n", "not used: column 4"],
    ["a column with one", "t,x,y,spin\n0,1,2,7\n0.1,2,3,8\n", 'not used: "spin"'],
    ["a first line with units", `t,x,y\n0s,1m,2m\n${POINTS}`, "points: line 2"],
    ["a last line with units", `t,x,y\n${POINTS}0.2s,3m,4m\n`, "points: line 4"],
    ["points above the header", `${POINTS}t,x,y\n${POINTS}`, "points: lines 1 and 2"],
    ["a point with no y", `t,x,y\n${POINTS}0.2,3,\n`, "not used: line 4"],
    [
      "a lone click among pairs",
      "X,Y,Slice\n1,1,1\n2,2,1\n3,3,2\n4,4,2\n5,5,3\n6,6,3\n7,7,4\n",
      "not used: line 8",
    ],
  ])("%s is named", (_, text, words) => {
    expect(said(text)).toContain(words);
  });

  it("a rim's end without its other end is counted", () => {
    expect(said("t,x,y,x,y\n0,1,2,3,4\n0.1,2,3,,\n", { rim: true })).toContain("marked in 1 frame");
  });

  it("spaces that hide whose value is blank are refused", () => {
    const header = "Frame X1 Y1 Flag1 X2 Y2 Flag2\nTracks 1 to 2\n";
    expect(read(`${header}1 1 2 * 3 4\n2 5 6 7 8 *\n`).map(triples)[1]).toEqual([
      [1, 3, 4],
      [2, 7, 8],
    ]);
    expect(() => read(`${header}1 1 2 3 4\n2 7 8\n`)).toThrow(/line 4: .*spaces hide which track/);
    expect(() => read("t vx x y\n0 1 2\n0.1 9 2 3\n")).toThrow(/line 2: .*spaces hide which column/);
  });

  it("a tab without a track is named, and a bad cell is placed in its tab", async () => {
    const track = (y) =>
      rowsXml([
        ["t", "x", "y"],
        [0, 1, 2],
        [0.1, 2, y],
      ]);
    const text = (y) =>
      trackText(makeWorkbook({ Notes: rowsXml([["Filmed at 240"]]), A: track(3), B: track(y) }), "");
    expect(said(await text(3))).toContain('not read: "Notes" (no table found)');
    const bad = await text("3O");
    expect(() => read(bad)).toThrow(/clip.txt, tab "B", line 3, "y"/);
  });
});

describe("the rim tracks of a known shot", () => {
  const rim = (name) => read(decodeText(fixtureBytes(`rim-track-${name}.csv`), name), { rim: true })[0];

  it.each([
    ["240fps", {}],
    ["saved-as-30fps", { fps: 240 }],
    ["strobe-60hz", {}],
  ])("%s gives 1.45 m/s, 58° and 110 rad/s at the release", (name, settings) => {
    const { verdict, speed, elevation, spin, gravity } = analyse(rim(name), settings);
    expect(verdict).toBe("ok");
    expectNear(gravity, 9.80665);
    expectNear(speed, 1.45);
    expectNear(spin, 110);
    expect(Math.abs(elevation.value / DEGREE - 58)).toBeLessThan(0.5);
  });

  it("are pointed out as a rim when they are read as two tracks", () => {
    const { tracks, warnings } = readTracks(decodeText(fixtureBytes("rim-track-240fps.csv"), ""), "clip.csv");
    expect(warnings.map((warning) => warning.code)).toEqual(["rim"]);
    expect(tracks.map((track) => analyse(track).verdict)).not.toContain("ok");
  });

  it("warns of slow motion, and of aliasing only where there can be any", () => {
    expect(analyse(rim("240fps")).warnings).toEqual([]);
    expect(analyse(rim("saved-as-30fps")).warnings[0].message).toContain("240 fps saved as 30");
    const unmarked = analyse(rim("strobe-60hz"), { unmarked: true });
    expect(unmarked.warnings.map(({ code, severity }) => [code, severity])).toEqual([["aliasing", "doubt"]]);
    expect(unmarked.spinCandidates.map(({ spin }) => Math.round(spin))).toEqual([110, 79]);
  });
});

describe.skipIf(!folder)("other people's exports", () => {
  const real = (name) => read(decodeText(readFileSync(folder + name), name));

  it.each([
    ["tracker-ball-toss.txt", 9.98, 3.19, 57.3],
    ["avimeca-flight.txt", 9.6, 4.14, 60.8],
  ])("%s agrees with an independent fit", (name, gravity, speed, elevation) => {
    const analysis = analyse(real(name)[0]);
    expect(analysis.verdict).toBe("ok");
    expectNear(analysis.gravity, gravity);
    expectNear(analysis.speed, speed);
    expect(Math.abs(analysis.elevation.value / DEGREE - elevation)).toBeLessThan(0.5);
  });

  it("suspects a clean parabola with the wrong gravity, and irregular times", () => {
    const [clean, typed] = ["tracker-no-header.txt", "typed-bad-times.csv"].map((name) =>
      analyse(real(name)[0]),
    );
    expect([clean.verdict, typed.verdict]).toEqual(["suspect", "suspect"]);
    expectNear(clean.gravity, 12.6);
    expect(Math.round(typed.gravity.value)).toBe(16);
    expect(typed.warnings[0].code).toBe("irregular-times");
  });

  it("gives a marble's restitutions with neither scale nor frame rate", () => {
    const { bounces, gravity, points } = analyse(real("imagej-marble-bounces.csv")[0]);
    expect([points, gravity]).toEqual([338, null]);
    [0.587, 0.644, 0.703, 0.74].forEach((truth, at) =>
      expect(bounces[at].restitution.value).toBeCloseTo(truth, 2),
    );
  });

  it("reads the same numbers whether or not the comma has two jobs", () => {
    const [semicolon, comma] = ["semicolon", "comma"].map((mark) =>
      real(`tracker-two-masses-${mark}.txt`).map(triples),
    );
    expect(comma).toEqual(semicolon);
    expect(comma.map((points) => points[1])).toEqual([
      [0.01, -14.98701, 5.617211],
      [0.01, 1.928326, 3.224005],
    ]);
  });

  it("does not take a velocity for a height", () => {
    expect(() => real("tracker-no-y.txt")).toThrow(/line 2: there is no y column/);
  });

  it.each([
    ["tracker-two-masses-comma.txt", Array(2).fill(86)],
    ["kinovea-legacy.txt", Array(4).fill(29)],
    ["vernier-eight-points.csv", Array(8).fill(292)],
    ["webplotdigitizer-datasets.csv", [6, 8, 8, 7, 8]],
  ])("finds every track in %s, and no flight", (name, counts) => {
    const analyses = real(name).map((track) => analyse(track));
    expect(analyses.map(({ points }) => points)).toEqual(counts);
    for (const { verdict, speed, warnings } of analyses) {
      expect([verdict, speed, warnings[0].code]).toEqual(["rejected", null, "no-flight"]);
    }
  });
});
