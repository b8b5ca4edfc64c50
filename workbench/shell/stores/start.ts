/** Finds this site's store, brings in work from before there were studies, and opens the tab's study. */
import { effect } from "@preact/signals-core";
import { z } from "zod";
import { parseProfile } from "../../../calibration/profile/parse.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { earlierWork, OLD_KEY_PREFIX } from "../../../calibration/study/before-studies.ts";
import { EDIT_SCHEMA, type Action, type Edit } from "../../../calibration/study/edits.ts";
import { Conflict } from "../../../calibration/study/history.ts";
import {
  DEFAULT_STUDY,
  type StoredStudy,
  type StudyList,
  type StudyStore,
} from "../../../calibration/study/store.ts";
import { newStudy, slugOf, type Study } from "../../../calibration/study/study.ts";
import { sha256Of } from "../../../calibration/text/hash.ts";
import { messageOf } from "../../../engine/input-error.ts";
import { typingIn } from "../inputs.ts";
import { attempt, complain, notify } from "../notify.ts";
import { studiesOnServer } from "./on-server.ts";
import { openSession, type Session } from "./session.ts";

const RETRY_EVERY_MS = 3000;

/** Web storage holds only small notes here. Where it is switched off or full, the pages do without them. */
export function noted<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const localNotes = (prefix: string): [key: string, text: string][] =>
  (noted(() => Object.entries<string>(localStorage)) ?? [])
    .filter(([key]) => key.startsWith(prefix))
    .sort(([a], [b]) => a.localeCompare(b));

export function randomId(length = 12): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => (byte % 36).toString(36)).join(
    "",
  );
}

/** It outlives a reload, so that a tab can still tell its own steps from other tabs'. */
export const TAB = noted(() => sessionStorage.getItem("winkbench-tab")) ?? randomId();
noted(() => sessionStorage.setItem("winkbench-tab", TAB));

/** Passed through JSON, so that the tab applies exactly what the store will. */
export function stamped(action: Action): Edit {
  return JSON.parse(
    JSON.stringify({ ...action, id: randomId(), at: new Date().toISOString(), by: TAB }),
  ) as Edit;
}

export const isServed = document.querySelector('meta[name="winkbench-server"]') !== null;
const channel = new BroadcastChannel("winkbench-studies");

async function findStore(): Promise<StudyStore> {
  if (isServed) return studiesOnServer();
  // Loaded only when needed, since a write to the profile's file must not make Vite reload the page.
  const [{ studiesInBrowser }, shipped] = await Promise.all([
    import("./in-browser.ts"),
    import("../../../engine/constants.json?raw"),
  ]);
  return studiesInBrowser(parseProfile(shipped.default, "The shipped profile"), (id) =>
    channel.postMessage(id),
  );
}

export const store = await findStore();

/** Each tab keeps to its study. A new tab starts with the one that was chosen last. */
const chosenId = (): string =>
  noted(() => sessionStorage.getItem("winkbench-study") ?? localStorage.getItem("winkbench-study")) ??
  DEFAULT_STUDY;

export function choose(id: string): void {
  noted(() => sessionStorage.setItem("winkbench-study", id));
  noted(() => localStorage.setItem("winkbench-study", id));
}

async function adoptedByDefault(study: Study, id: string): Promise<boolean> {
  try {
    await store.edit(DEFAULT_STUDY, { ...stamped({ type: "adopt", study }), id });
    return true;
  } catch (error) {
    if (error instanceof Conflict) return false;
    throw error;
  }
}

/** The old keys are left as they are. Their hash marks them as brought in, and makes doing so twice harmless. */
async function bringInEarlierWork(): Promise<void> {
  const old = localNotes(OLD_KEY_PREFIX);
  const mark = sha256Of(JSON.stringify(old)).slice(0, 8);
  if (old.length === 0 || noted(() => localStorage.getItem("winkbench-brought-in")) === mark) return;
  const { study, others, problems } = earlierWork(Object.fromEntries(old));
  for (const [index, other] of others.entries())
    await store.create(`${slugOf(other.name)}-${mark}${index}`, other);
  // A profile that the browser held must not replace the one in the server's file.
  const holdsProfile = study.history.length > 0;
  const isAdopted = !(isServed && holdsProfile) && (await adoptedByDefault(study, mark));
  const id = isAdopted ? DEFAULT_STUDY : `earlier-work-${mark}`;
  const home = (await store.load(DEFAULT_STUDY)).study;
  if (!isAdopted) await store.create(id, holdsProfile ? study : { ...study, profile: home.profile });
  if (study.sheets.length > 0) choose(id);
  const profiles = others.length > 0 ? ", and each saved profile has a study of its own" : "";
  notify(
    `The work that this browser held is now in the study “${isAdopted ? home.name : study.name}”${profiles}.`,
  );
  if (problems.length > 0) complain(problems.join("\n"));
  noted(() => localStorage.setItem("winkbench-brought-in", mark));
}

/** An outbox holds edits that a page could not finish storing. The next page to open sends them. */
const outboxPrefix = (place: string): string => `winkbench-outbox ${place} `;
const OUTBOX = z.object({ id: z.string(), edits: z.array(EDIT_SCHEMA) });

async function emptyOutboxes(place: string): Promise<boolean> {
  const outboxes = localNotes(outboxPrefix(place));
  for (const [key, text] of outboxes) {
    await attempt(async () => {
      const { id, edits } = OUTBOX.parse(JSON.parse(text));
      for (const edit of edits) {
        await store.edit(id, edit).catch((error: unknown) => {
          if (!(error instanceof Conflict)) throw error;
          complain(error);
        });
      }
      if (localStorage.getItem(key) === text) localStorage.removeItem(key);
    });
  }
  return outboxes.length > 0;
}

function keepOutbox(session: Session, id: string, place: string): void {
  const key = `${outboxPrefix(place)}${Date.now()} ${randomId()}`;
  let isLeaving = false;
  let isKept = false;
  function update(): boolean {
    const [edits, fault] = [session.unsent.value, session.fault.value];
    if (isKept && edits.length === 0) noted(() => localStorage.removeItem(key));
    const isDue = edits.length > 0 && (isKept || isLeaving || document.hidden || fault !== null);
    isKept = isDue && noted(() => (localStorage.setItem(key, JSON.stringify({ id, edits })), true)) === true;
    return isKept || edits.length === 0;
  }
  function leave(): boolean {
    isLeaving = true;
    // What is being typed counts as entered.
    typingIn.peek()?.dispatchEvent(new Event("change"));
    dispatchEvent(new Event("leaving"));
    return update();
  }
  effect(() => void update());
  document.addEventListener("visibilitychange", update);
  addEventListener("pagehide", leave);
  addEventListener("pageshow", () => (isLeaving = false));
  addEventListener("beforeunload", (event) => leave() || event.preventDefault());
}

function followOthers(session: Session, id: string): void {
  channel.addEventListener("message", ({ data }) => data === id && void session.sync());
  // A page restored by the Back button heard nothing while it was away, and its tab may have changed study.
  addEventListener(
    "pageshow",
    ({ persisted }) => persisted && (chosenId() === id ? void session.sync() : location.reload()),
  );
  setInterval(() => session.fault.peek() !== null && void session.sync(), RETRY_EVERY_MS);
  if (!isServed) return;
  // A browser allows six connections to a server, so only a tab in view holds one open.
  let events: EventSource | undefined;
  const listenIfVisible = (): void => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(`api/studies/${id}/events`);
    events.addEventListener("message", ({ data }: MessageEvent<string>) => void session.sync(data));
  };
  document.addEventListener("visibilitychange", listenIfVisible);
  listenIfVisible();
}

function reportFaults(session: Session): void {
  let shown: { message: string; withdraw(): void } | undefined;
  effect(() => {
    const fault = session.fault.value;
    const waiting =
      session.unsent.value.length > 0
        ? " Your latest changes are not saved yet: this page keeps them, and will try again."
        : "";
    const message = fault === null ? session.stored.value.problem : messageOf(fault) + waiting;
    if (message === shown?.message) return;
    shown?.withdraw();
    shown = message === undefined ? undefined : { message, withdraw: complain(message) };
  });
}

export async function openCurrentStudy(): Promise<{ id: string; session: Session; list: StudyList }> {
  await attempt(bringInEarlierWork);
  let list = await store.list().catch((): StudyList => ({ place: "", studies: [] }));
  if (await emptyOutboxes(list.place)) list = await store.list().catch(() => list);
  const id =
    list.studies.some((entry) => entry.id === chosenId()) || list.place === "" ? chosenId() : DEFAULT_STUDY;
  noted(() => sessionStorage.setItem("winkbench-study", id));
  // A study that cannot be read is never written over: the store refuses every edit until it can be.
  const unread: StoredStudy = {
    study: newStudy("Unreadable", priorProfile()),
    revision: "unread",
    profileFile: "",
  };
  const first = await store.load(id).catch(() => unread);
  const session = openSession(store, id, first, complain);
  if (first === unread) void session.sync();
  keepOutbox(session, id, list.place);
  followOthers(session, id);
  reportFaults(session);
  return { id, session, list };
}
