/** How sure a rule is. Only `numbered` rules carry an ETwA rule number. */
export type Standing = "numbered" | "earlier" | "unconfirmed" | "1890" | "reconstructed";

export interface Rule {
  readonly title: string;
  readonly standing: Standing;
  /** What the log prints beside a ruling. */
  readonly citation: string;
}

const numbered = (title: string, number: string): Rule => ({
  title,
  standing: "numbered",
  citation: `ETwA rule ${number}`,
});
const earlier = (title: string): Rule => ({
  title,
  standing: "earlier",
  citation: "earlier ETwA rules and guides",
});
const unconfirmed = (title: string): Rule => ({ title, standing: "unconfirmed", citation: "unconfirmed" });
const reconstructed = (title: string): Rule => ({
  title,
  standing: "reconstructed",
  citation: "reconstructed",
});
const of1890 = (title: string, variation?: number): Rule => ({
  title,
  standing: "1890",
  citation: variation === undefined ? "1890 rules" : `1890 rules, variation ${variation}`,
});

export const RULES = {
  "squidge-off": earlier("Squidge-off"),
  "squidge-off-limit": reconstructed("Endless ties in the squidge-off"),
  order: numbered("Order of play", "7"),
  squop: numbered("Squops", "8.2"),
  pile: numbered("Piles", "8.2.2"),
  squopped: numbered("A squopped wink is not played", "10.1"),
  "extra-shot": numbered("Extra shots", "12"),
  "other-colour-potted": numbered("Potting another colour", "12.3"),
  "off-mat": numbered("A wink off the mat", "13.1"),
  forfeit: numbered("Forfeits", "14"),
  pass: unconfirmed("Passing"),
  rim: earlier("A wink on the rim"),
  "knocked-out": earlier("A wink knocked out of the pot"),
  "bounced-out": unconfirmed("A wink that bounces out"),
  "laid-flat": unconfirmed("A wink leaning on the pot"),
  "timed-period": numbered("The timed period", "17"),
  rounds: numbered("The rounds", "18"),
  "game-points": numbered("Game points", "19.2"),
  "pot-out": numbered("Potting out", "20"),
  release: earlier("Release after a pot-out"),
  transfer: numbered("The transferred point", "20.2"),
  "all-squopped": numbered("Every wink squopped", "21"),
  "tiddlies-decide": unconfirmed("Scoring when every wink is squopped"),
  "squop-up": numbered("Squop-up", "22.2"),
  "free-turn-used": earlier("A free turn that cannot be played"),
  freeing: numbered("The freeing shot", "22.4"),
  "failure-to-free": numbered("Failure to free", "22.6.1"),
  "moved-aside": unconfirmed("Moving winks aside"),
  "nominated-colour": unconfirmed("The nominated colour"),
  stalemate: reconstructed("Stalemate"),

  "parlour-turns": of1890("Taking turns"),
  "parlour-line": of1890("The starting line first"),
  "parlour-again": of1890("Playing on after a success"),
  "parlour-covered": of1890("Covered counters"),
  "parlour-no-covering": of1890("No covering on purpose"),
  "parlour-no-touching": of1890("No touching an opponent's counter"),
  "parlour-off-table": of1890("A counter off the table"),
  "parlour-all-in": of1890("Winning"),
  "parlour-pot": reconstructed("Counters on, against or out of the pot"),
  "parlour-dead": of1890("Dead in the ring", 1),
  "parlour-returned": of1890("Back from the ring", 2),
  "parlour-open": of1890("Anyone's in the ring", 3),
  "parlour-figure": of1890("The numbered figure", 4),
  "parlour-fixed-shots": reconstructed("A fixed number of shots"),
  progressive: reconstructed("The progressive game"),
} as const;

export type RuleId = keyof typeof RULES;

/** How the rules announce a ruling. */
export type Announce = (rule: RuleId, text: string) => void;
