// The entrance notice says what the tablets say, in both languages.

import { notice } from "./parts.js";

for (const section of document.querySelectorAll("section")) {
  section.append(notice(true, section.lang));
}
document.querySelector("button").addEventListener("click", () => print());
