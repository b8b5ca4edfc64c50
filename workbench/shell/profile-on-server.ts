import { InputError } from "../../engine/input-error.ts";
import type { ProfileSource, ProfileState } from "./profile-source.ts";

async function request(method: string, route: string, body?: object): Promise<unknown> {
  const json = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, { method, cache: "no-store", ...json }).catch(() => {
    throw new InputError(
      "The winkbench server is not answering. Your work is still in this browser: " +
        "start the server again (npm start, or winkbench serve), then try again.",
    );
  });
  const answer = (await response.json().catch(() => ({}))) as { error?: string };
  if (!response.ok) throw new InputError(answer.error ?? `The server answered ${response.status}.`);
  return answer;
}

export const profileOnServer: ProfileSource = {
  load: async () => (await request("GET", "profile")) as ProfileState,
  async write(profile, revision) {
    await request("PUT", "profile", { profile, revision });
  },
  async undo(revision) {
    await request("POST", "undo", { revision });
  },
  watch(listener) {
    // A browser allows six connections to a server, so only a tab in view holds one open.
    let events: EventSource | undefined;
    const listenIfVisible = (): void => {
      events?.close();
      if (document.hidden) return;
      events = new EventSource("api/events");
      events.addEventListener("open", listener);
      events.addEventListener("message", listener);
    };
    document.addEventListener("visibilitychange", listenIfVisible);
    listenIfVisible();
  },
};
