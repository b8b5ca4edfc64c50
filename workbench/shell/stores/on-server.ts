/** The studies that the server keeps as files. */
import { Conflict } from "../../../calibration/study/history.ts";
import type { StudyStore } from "../../../calibration/study/store.ts";
import { InputError } from "../../../engine/input-error.ts";

/** The statuses that say that the request itself is at fault, and would be refused again. */
const FINAL = [400, 409, 413];

export function studiesOnServer(address = "api/studies"): StudyStore {
  async function request<Answer>(method: string, route: string, body?: object): Promise<Answer> {
    const json = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(address + route, { method, cache: "no-store", ...json }).catch(() => {
      throw new InputError(
        "The winkbench server is not answering. Start it again (npm start, or winkbench serve).",
      );
    });
    if (response.ok) return (await response.json()) as Answer;
    const { error = `The server answered ${response.status}.` } = (await response
      .json()
      .catch(() => ({}))) as { error?: string };
    throw FINAL.includes(response.status) ? new Conflict(error) : new InputError(error);
  }
  return {
    list: () => request("GET", ""),
    load: (id) => request("GET", `/${id}`),
    create: (id, study) => request("PUT", `/${id}`, study),
    edit: (id, edit) => request("POST", `/${id}/edits`, edit),
  };
}
