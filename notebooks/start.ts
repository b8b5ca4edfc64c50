import { html } from "../reports/html.ts";
import { notebook } from "../workbench/shell/page.ts";
import { matForm, winkSize } from "./start/mat.ts";
import { potPicture } from "./start/pot-picture.ts";
import "./start/start.css";

// The first step needs none of the engine, and so does not wait for it.
if (winkSize.value === null) {
  notebook(
    {
      page: "start",
      lead: "Play a few shots on your own mat. We tell you your chances, and then you test us.",
    },
    html`<div class="welcome card">${potPicture()}${matForm()}</div>`,
    html`<p class="small">You need a pot, a wink, a squidger, a ruler and ten minutes.</p>`,
  );
} else {
  const { guide } = await import("./start/guide.ts");
  notebook({ page: "start" }, guide());
}
