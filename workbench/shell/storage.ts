import { effect, signal, type Signal } from "@preact/signals-core";
import { z } from "zod";
import { InputError, isInputError } from "../../engine/input-error.ts";
import { download } from "./files.ts";
import { complain } from "./notify.ts";

const STORAGE_VERSION = 1;
const envelope = z.object({ version: z.number(), value: z.unknown() });

/** One versioned value in the browser's store. `what` names it in messages: "your sheets". */
export interface Slot<T> {
  /** Undefined when nothing is stored. Throws when what is stored is corrupt or newer. */
  read(): T | undefined;
  /** Throws when the store is full or switched off. */
  write(value: T): void;
  /** Says why the stored value cannot be read, and lets the user save it or give it up. */
  offerRescue(problem: unknown): void;
  onOtherTabWrite(listener: () => void): void;
}

export function storageSlot<T>(name: string, what: string, parse: (stored: unknown) => T): Slot<T> {
  const key = `winkbench:${name}`;
  const storedText = (): string | null => {
    try {
      return localStorage.getItem(key);
    } catch {
      return null;
    }
  };
  const unreadable = (why: string): InputError =>
    new InputError(
      `The browser’s copy of ${what} ${why}. It is left as it is, and new changes are not saved.`,
    );

  return {
    read() {
      const text = storedText();
      if (text === null) return undefined;
      try {
        const stored = envelope.parse(JSON.parse(text));
        if (stored.version <= STORAGE_VERSION) return parse(stored.value);
      } catch (error) {
        throw unreadable(
          isInputError(error) ? `cannot be read (${error.message.replace(/\.$/, "")})` : "cannot be read",
        );
      }
      throw unreadable("comes from a newer winkbench");
    },
    write(value) {
      try {
        localStorage.setItem(key, JSON.stringify({ version: STORAGE_VERSION, value }));
      } catch {
        throw new InputError(
          `The browser’s store is full or switched off, so the change to ${what} was not saved. ` +
            "What was saved before is intact. Download what you need before you leave this page.",
        );
      }
    },
    offerRescue(problem) {
      const save = (): void => download(`${name}.json`, storedText() ?? "", "application/json");
      const startAfresh = (): void => {
        save();
        localStorage.removeItem(key);
        location.reload();
      };
      complain(problem, { label: "Download it and start afresh", run: startAfresh });
    },
    onOtherTabWrite(listener) {
      addEventListener("storage", (event) => event.key === key && listener());
      // A page restored by the Back button heard nothing while it was away.
      addEventListener("pageshow", (event) => event.persisted && listener());
    },
  };
}

/** A signal that survives a reload and follows other tabs. A stored value that cannot be read is never written over. */
export function savedSignal<T>(
  name: string,
  what: string,
  schema: { parse(stored: unknown): T },
  initial: T,
): Signal<T> {
  const slot = storageSlot(name, what, (stored) => schema.parse(stored));
  const state = signal(initial);
  let stored = initial;
  let writable = true;
  let withdrawComplaint: (() => void) | null = null;

  function load(): void {
    try {
      const value = slot.read();
      stored = value === undefined ? initial : value;
      writable = true;
      state.value = stored;
    } catch (problem) {
      writable = false;
      slot.offerRescue(problem);
    }
  }

  load();
  slot.onOtherTabWrite(load);
  effect(() => {
    if (state.value === stored || !writable) return;
    try {
      slot.write(state.value);
      stored = state.value;
      withdrawComplaint?.();
      withdrawComplaint = null;
    } catch (problem) {
      // Once is enough: a game writes at every move.
      withdrawComplaint ??= complain(problem);
    }
  });
  return state;
}
