export interface NotebookEntry {
  readonly page: string;
  /** The part of the work that it belongs to. */
  readonly stage: string;
  readonly name: string;
  readonly question: string;
  readonly summary: string;
}

/** In the order of the work. The navigation, the front page and the tests of every page all follow this list. */
export const NOTEBOOKS = [
  {
    page: "start",
    stage: "Start",
    name: "Start",
    question: "How well do you pot?",
    summary: "Ten minutes with your own mat and a phone. No physics needed.",
  },
  {
    page: "measure",
    stage: "Measure",
    name: "Measure",
    question: "How do I get numbers from a video?",
    summary: "Drop in a phone clip, and every shot is found and measured. No ruler and no clicks.",
  },
  {
    page: "calibrate",
    stage: "Calibrate",
    name: "Calibrate",
    question: "What are my mat’s constants?",
    summary: "Bring a sheet of shots, fit the engine to it, and write the constants back.",
  },
  {
    page: "felt",
    stage: "Calibrate",
    name: "Felt",
    question: "How soft, springy and grippy is the felt?",
    summary: "Presses, drops and slides against the engine’s own curves.",
  },
  {
    page: "uncertainty",
    stage: "Calibrate",
    name: "Uncertainty",
    question: "How sure is the fit?",
    summary: "Intervals, odd rows, whether the model holds, and what to measure next.",
  },
  {
    page: "attitude",
    stage: "Explore",
    name: "Attitude",
    question: "How will the wink land?",
    summary: "Tilt and angle decide how far a wink turns over a distance. Force does not.",
  },
  {
    page: "envelopes",
    stage: "Explore",
    name: "Envelopes",
    question: "Where will the shot go?",
    summary: "Reach, spread, the chance of a pot or a squop, and the best shot from here.",
  },
  {
    page: "board",
    stage: "Play",
    name: "Board",
    question: "Does it feel like my mat?",
    summary: "Practise, or play a whole game, on the calibrated constants.",
  },
  {
    page: "constants",
    stage: "Look up",
    name: "Constants",
    question: "Where does each number come from?",
    summary: "Every value with its label and source. Edit the equipment, and compare profiles.",
  },
  {
    page: "studies",
    stage: "Look up",
    name: "Studies",
    question: "Where is each mat’s work kept?",
    summary: "One study for each mat: its constants over a term, its history, and one file to hand over.",
  },
] as const satisfies readonly NotebookEntry[];

export type PageName = (typeof NOTEBOOKS)[number]["page"] | "index";
