/** The answer as the shots come in, the test that holds it still, and its saving to the study's profile. */
import { computed, effect } from "@preact/signals-core";
import { z } from "zod";
import type { Answer } from "../../calibration/player/potting.ts";
import type { Profile } from "../../calibration/profile/profile.ts";
import { hasOwnSheets, isSame, pooledSheets } from "../../calibration/study/study.ts";
import { sha256Of } from "../../calibration/text/hash.ts";
import { InputError } from "../../engine/input-error.ts";
import { browserPool } from "../../workbench/pool/browser.ts";
import type * as PlayerTasks from "../../workbench/pool/tasks/player.ts";
import { liveJob } from "../../workbench/shell/job.ts";
import { attempt } from "../../workbench/shell/notify.ts";
import { scoreNewRows } from "../../workbench/shell/scoring.ts";
import { noted } from "../../workbench/shell/stores/start.ts";
import { commit, profile, savedSignal, study, studyId } from "../../workbench/shell/study.ts";
import { takingTurns } from "../measure/media.ts";
import { winkSize } from "./mat.ts";
import { isOver, rounds, type Round } from "./rounds.ts";
import { isMidRound } from "./tries.ts";

const PREDICTION = z.object({
  source: z.string(),
  centimetres: z.number(),
  expected: z.tuple([z.number(), z.number()]),
});

/** The round that is being played as a test, and what was expected of it before it began. */
export const prediction = savedSignal(
  "start-test",
  "the prediction being tested",
  PREDICTION.nullable(),
  null,
);

export const testRound = computed((): Round | null => {
  const asked = prediction.value;
  return (
    asked && (rounds.value.find(({ source }) => source === asked.source) ?? { ...asked, tries: 0, made: 0 })
  );
});

const isTesting = computed(() => testRound.value !== null && !isOver(testRound.value));

/** The bundled sheets are nobody's shots. The sample clip's are let through, and said to be a sample. */
const played = computed(() => pooledSheets(study.value).filter(({ id }) => !id.startsWith("bundled-")));

/** Changes only when the rows do, and not with every edit of the study. */
const rowsKey = computed(() => {
  const { options, leftOutKinds } = study.value;
  return sha256Of(JSON.stringify([played.value, options, leftOutKinds, winkSize.value]));
});
const profileKey = computed(() => JSON.stringify(profile.value));

interface Worked extends Answer {
  readonly rowsKey: string;
  readonly before: Profile;
  readonly isSample: boolean;
}

/** An answer stands once it has been written to the profile, as well as before. */
function stands(worked: Worked | null): worked is Worked {
  return (
    worked?.rowsKey === rowsKey.peek() &&
    [worked.before, worked.profile].some((each) => isSame(each, profile.peek()))
  );
}

/** The tab keeps the last answer, so that it is there at once on coming back from the board. Each build has its own. */
const KEPT = `winkbench-answer ${studyId} ${import.meta.url}`;

const pool = browserPool<typeof PlayerTasks>("player", 1);
const inTurn = takingTurns();
let latest = noted(() => JSON.parse(sessionStorage.getItem(KEPT) ?? "null") as Worked | null) ?? null;

export const answerJob = liveJob(
  () => ({ key: rowsKey.value, profile: profileKey.value, isHeld: isTesting.value }),
  async ({ key, isHeld }, { signal, progress }): Promise<Worked | null> => {
    if (played.peek().length === 0) return null;
    if (isHeld || stands(latest)) return latest;
    // A test's tries are scored before any fit sees them.
    if (prediction.peek() !== null) await scoreNewRows();
    // Cancelling would cost the worker the shots that it has simulated. So quick taps wait, and only the last counts.
    return inTurn(async () => {
      if (signal.aborted) return null;
      const { options, leftOutKinds, profile: before } = study.peek();
      const input = {
        study: { sheets: played.peek(), options, leftOutKinds, profile: before },
        wink: winkSize.peek()!,
      };
      const isSample = !hasOwnSheets(input.study);
      latest = {
        ...(await pool.run("answerFor", input, { onProgress: progress })),
        rowsKey: key,
        before,
        isSample,
      };
      noted(() => sessionStorage.setItem(KEPT, JSON.stringify(latest)));
      return latest;
    });
  },
);

export const answer = answerJob.result;

const saveInTurn = takingTurns();

/** Scores the new rows by the old profile, and then writes the new one. Gives null if more rows came meanwhile. */
function save(worked: Worked): Promise<Worked | null> {
  return saveInTurn(async () => {
    await scoreNewRows();
    if (!stands(worked)) return null;
    const before = profile.peek();
    if (!isSame(before, worked.profile) && !worked.weakens)
      await commit({ type: "write", says: "writing what Start found", before, after: worked.profile });
    return worked;
  });
}

/** The answer to every shot so far, once the other pages play by it too. */
export async function savedAnswer(): Promise<Answer> {
  for (;;) {
    while (answerJob.progress.peek() !== null) await answerJob.idle();
    const worked = answer.peek();
    if (!stands(worked)) throw new InputError("There is no answer yet. Play some shots first.");
    if (worked.weakens)
      throw new InputError(
        "These shots would replace better measurements. Look them over on the Calibrate page.",
      );
    if (await save(worked)) return worked;
  }
}

// Between rounds, and only for rows that the profile has not seen: an edit made on another page is left alone.
let savedKey = "";
effect(() => {
  const worked = answer.value;
  if (
    worked === null ||
    worked.rowsKey === savedKey ||
    isMidRound.value ||
    isTesting.value ||
    worked.isSample
  )
    return;
  const isSeen = ({ sha256 }: { sha256: string }): boolean =>
    profile.peek().fittedFrom.some((sheet) => sheet.sha256 === sha256);
  if (!stands(worked) || worked.profile.fittedFrom.every(isSeen)) return;
  void attempt(async () => (savedKey = (await save(worked))?.rowsKey ?? savedKey));
});
