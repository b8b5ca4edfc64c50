import { notebook } from "../workbench/shell/page.ts";
import { matForm } from "./start/mat.ts";
import { potPicture } from "./start/pot-picture.ts";

notebook({ page: "start" }, potPicture(), matForm());
