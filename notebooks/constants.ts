import { AIR_DENSITY, CONTACT_SPECS, GRAVITY } from "../engine/constants.ts";
import { PROVENANCE_MEANINGS, PROVENANCES } from "../engine/provenance.ts";
import { dataTable, html } from "../reports/html.ts";
import { live, provenanceBadge, section } from "../workbench/shell/cells.ts";
import { notebook } from "../workbench/shell/page.ts";
import "./constants/constants.css";
import { equipmentEditor } from "./constants/equipment.ts";
import { fittedListing, listing } from "./constants/listing.ts";
import { offsetsCell } from "./constants/offsets.ts";
import { profileCell } from "./constants/profile.ts";

notebook(
  {
    page: "constants",
    lead: "Every number that the engine plays by, with its label and its source. Together they are a profile: one mat and one player.",
  },
  section("This study’s profile", profileCell()),
  section(
    "Fitted",
    html`<p>These come from the last fit that was written in <a href="calibrate.html">Calibrate</a>.</p>`,
    live(fittedListing),
  ),
  section("Squidgers and sizes", offsetsCell()),
  section(
    "Equipment",
    html`<p>
      Change these to match your own set, before you fit. A wink is too light for a kitchen scale, so weigh
      twenty and divide.
    </p>`,
    equipmentEditor(),
  ),
  section(
    "Other contacts",
    html`<p>No kind of row measures these. They shape piles, and bounces off the pot.</p>`,
    listing("Contact constants", CONTACT_SPECS),
    html`<p>
      Two values are the same in every profile: standard gravity, ${GRAVITY} m/s² by definition, and for the
      air model the density of dry air at 20 °C and sea level, ${AIR_DENSITY} kg/m³.
    </p>`,
  ),
  section(
    "The labels",
    dataTable(
      "Labels",
      ["Label", "Meaning"],
      PROVENANCES.map((label) => [provenanceBadge(label), PROVENANCE_MEANINGS[label]]),
    ),
  ),
);
