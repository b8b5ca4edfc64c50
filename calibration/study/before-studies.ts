/** Before there were studies, the pages kept everything in localStorage, each value as `{version: 1, value}`. */
import { z } from "zod";
import { InputError } from "../../engine/input-error.ts";
import { parseProfile } from "../profile/parse.ts";
import { priorProfile } from "../profile/profile.ts";
import { profileIn, withOutsideWrite } from "./history.ts";
import { checkStudy, dateInName, newStudy, sheetId, type Study } from "./study.ts";

export const OLD_KEY_PREFIX = "winkbench:";

const ENVELOPE = z.object({ version: z.number(), value: z.unknown() });
const SHEETS = z.array(
  z.object({
    file: z.string(),
    text: z.string(),
    example: z.boolean().optional(),
    sha256: z.string().optional(),
  }),
);
/** The static build's profile, and its earlier copies, newest first. */
const PROFILE_TEXTS = z.object({ texts: z.array(z.string()).min(1) });

export interface EarlierWork {
  /** The sheets, options, tracks, game and sliders. It has a history only if the browser held the profile too. */
  readonly study: Study;
  /** One for each saved profile. */
  readonly others: readonly Study[];
  /** A sentence for each value that could not be brought in. */
  readonly problems: readonly string[];
}

/** `stored` holds the text under each key that starts with `OLD_KEY_PREFIX`. */
export function earlierWork(stored: Readonly<Record<string, string>>): EarlierWork {
  let study = newStudy("Earlier work", priorProfile("Earlier work"));
  const others: Study[] = [];
  const problems: string[] = [];
  for (const [key, text] of Object.entries(stored)) {
    const name = key.slice(OLD_KEY_PREFIX.length);
    try {
      const { version, value } = ENVELOPE.parse(JSON.parse(text));
      if (version > 1) throw new InputError("It comes from a newer winkbench.");
      if (name === "profiles")
        others.push(
          ...z
            .array(z.unknown())
            .parse(value)
            .map(profileIn)
            .map((profile) => newStudy(profile.name, profile)),
        );
      else study = checkStudy(withOldValue(study, name, value), "It");
    } catch (error) {
      const reason = error instanceof InputError ? ` ${error.message}` : "";
      problems.push(`This browser’s earlier “${name}” cannot be read, and is left as it is.${reason}`);
    }
  }
  return { study, others, problems };
}

function withOldValue(study: Study, name: string, value: unknown): unknown {
  switch (name) {
    case "sheets": {
      const sheets = SHEETS.parse(value).map((sheet, index) => ({
        ...sheet,
        id: sheetId(sheet.file, String(index + 1)),
        date: dateInName(sheet.file),
      }));
      return { ...study, sheets };
    }
    case "fit-options":
      return { ...study, options: value };
    case "profile": {
      const profiles = PROFILE_TEXTS.parse(value).texts.map((text) => parseProfile(text, "The profile"));
      // With no earlier copy, the priors stand before it, so that there is always a step to show that it was written.
      const first = profiles.length > 1 ? profiles.pop()! : study.profile;
      return profiles.reduceRight(
        (now, profile, index) => withOutsideWrite(now, profile, `earlier-${index}`, ""),
        { ...study, profile: first },
      );
    }
    default:
      return { ...study, pages: { ...study.pages, [name]: value } };
  }
}
