/** npx tsx workbench/dev/render/main.ts FOLDER NAME…, where a name is a seed, one of cases.ts, or `synthetic-shots`. */
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { recipeFor, SAMPLE } from "./cases.ts";
import { renderClip } from "./clip.ts";

const LABEL = "drawtext=text='SYNTHETIC - drawn by winkbench':x=20:y=h-40:fontsize=22:fontcolor=black@0.75";

const [folder = ".", ...names] = process.argv.slice(2);
await mkdir(folder, { recursive: true });
for (const name of names) {
  const target = join(folder, `${name}.mp4`);
  if (name === "synthetic-shots") {
    await copyFile((await renderClip(SAMPLE, ["-vf", LABEL, "-preset", "fast", "-g", "240"])).path, target);
  } else {
    const { path, truth } = await renderClip(recipeFor(name));
    await copyFile(path, target);
    await writeFile(join(folder, `${name}.json`), JSON.stringify(truth));
  }
  console.log(target);
}
