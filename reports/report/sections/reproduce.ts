import { strFromU8, strToU8 } from "fflate";
import { serialiseStudy, studyFileName, type Study } from "../../../calibration/study/study.ts";
import { countOf } from "../../../engine/words.ts";
import { serialiseProfile } from "../../../calibration/profile/parse.ts";
import { html, type Content } from "../../html.ts";
import { shellWord } from "../../markup.ts";
import { table, unbroken, type ReportInput, type Section } from "../section.ts";
import { sha256Of } from "../../../calibration/text/hash.ts";

const DEFAULT_SEED = 1;

/** A name that starts with a dash would be read as an option. */
function sheetArgument(file: string): string {
  if (file === "standard input") return "-";
  return file.startsWith("-") ? `./${file}` : file;
}

export function seedOf({ crossChecks, seed }: Pick<ReportInput, "crossChecks" | "seed">): number {
  return crossChecks?.bootstrap?.seed ?? seed ?? DEFAULT_SEED;
}

function studyFileOf({ studyFile }: ReportInput, study: Study): string {
  return studyFile ?? studyFileName(study);
}

/** The file itself, as a link that needs no network. Tracks and sliders decide no number here, so they stay behind. */
function studyLink(input: ReportInput, study: Study): Content {
  const text = serialiseStudy({ ...study, pages: {}, seed: seedOf(input) });
  const address = `data:application/json;base64,${btoa(strFromU8(strToU8(text), true))}`;
  const file = studyFileOf(input, study);
  return html`<a download=${file} href=${address}>${file}</a>`;
}

function commandOf(input: ReportInput): string {
  const { result, options, crossChecks: checks = {}, profileFile, bundled } = input;
  const flag = (name: string, value: string | number | undefined): string[] =>
    value === undefined ? [] : [name, String(value)];
  const inputs = [
    ...(bundled ? [] : result.sheets.map(({ file }) => sheetArgument(file))),
    ...flag("--profile", profileFile),
    ...flag("--model", result.model),
    ...flag("--felt", options.felt ?? result.engine.felt),
    ...flag("--by", options.by?.join() || undefined),
    ...flag("--trend", options.trend?.join() || undefined),
    ...Object.entries(options.fix ?? {}).flatMap(([name, value]) =>
      flag("--fix", value === null ? name : `${name}=${value}`),
    ),
    ...(options.free ?? []).flatMap((name) => flag("--free", name)),
    ...(options.robust ? ["--robust"] : []),
    ...flag("--ruler-error", options.rulerError && Number((100 * options.rulerError).toPrecision(12))),
  ];
  const words = [
    ...(input.study ? flag("--study", sheetArgument(studyFileOf(input, input.study))) : inputs),
    ...(checks.profileIntervals ? ["--intervals"] : []),
    ...(checks.contours ?? []).flatMap(({ names }) => flag("--contour", names.join(","))),
    ...flag("--bootstrap", checks.bootstrap?.replicates),
    ...flag("--seed", seedOf(input)),
  ];
  return ["npx winkbench report", ...words.map(shellWord), "--out report.html"].join(" ");
}

/** Characters that fit on a printed line. */
const LINE_LENGTH = 85;

/** A line may break after any hyphen, and an option broken in two would be copied wrongly from paper. */
function printable(command: string): Content {
  if (command.length <= LINE_LENGTH) return command;
  return command.split(/(?<= )(--[a-z-]+)/).map((part, index) => (index % 2 === 0 ? part : unbroken(part)));
}

export const REPRODUCE: Section = {
  id: "reproduce",
  title: "To reproduce this report",
  body(input) {
    const { result, profile, version } = input;
    const hashes = [
      ...result.sheets.map(({ file, sha256: hash, rows }) => [
        file,
        countOf(rows, "row"),
        html`<code>${hash}</code>`,
      ]),
      [
        (input.study ? undefined : input.profileFile) ?? profile.name,
        "the old profile",
        html`<code>${sha256Of(serialiseProfile(profile))}</code>`,
      ],
    ];
    return [
      input.study
        ? html`<p>
            This report carries the study that it was made from: every sheet, the options, the starting
            profile and the seed. Save ${studyLink(input, input.study)}, and open it on the Studies page, or
            with winkbench ${version} run:
          </p>`
        : html`<p>
            With winkbench ${version} and the inputs below${input.bundled ? "" : " in the working folder"},
            run:
          </p>`,
      html`<pre>${printable(commandOf(input))}</pre>`,
      html`<p>
        The seed is ${seedOf(input)}. Only the envelope and the bootstrap use it: the fit itself draws no
        random numbers.
        ${input.study ? null : html`Add <code>--save-study</code> and a name to gather the inputs into one file to hand over.`}
      </p>`,
      table("Inputs", ["Name", "Holds", "SHA-256"], hashes, "dense"),
    ];
  },
};
