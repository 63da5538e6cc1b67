import { describeCleanup, inOwnTerminal } from "./support/cleanup.js";
import { gemini } from "./support/gemini.js";

describeCleanup(
  gemini,
  inOwnTerminal(gemini, /own terminal, and then clean_report has the outcome: .* apply /),
);
