// What the pages about groups share.

import { words } from "../core/format.js";
import { badge } from "./page.js";

const TONES = { STABLE: "good", EMPTY: "plain", DEAD: "plain" };

export function groupBadge({ state }) {
  return badge(TONES[state] ?? "warn", words(state));
}
