// The server and the engines write their messages once, for the command line. This words them for a screen.
import { capitalised, when } from "./format.js";

/** Where the web app does what a command does, by the command's first words. @type {[RegExp, string][]} */
const PLACES = [
  [/^(users|crews|doc transfer)\b/, "Admin → People"],
  [/^applications\b/, "Admin → Applications"],
  [/^agents\b/, "Admin → Agents"],
  [/^quota\b/, "Admin → Quotas"],
  [/^audit\b/, "Admin → Audit"],
  [/^tokens\b/, "Account and tokens"],
  [/^doc (compact|history|restore)\b/, "the document's History"],
  [/^(doc (un)?share|page grant)\b/, "Share"],
  [/^(folder|page) transfer\b/, "Library → Change owner"],
  [/^(doc|page) (purge|recover)\b/, "Library → Deleted"],
];

const COMMAND = /(\brun )?`(?:crafthost|craftpkg) ([^`]*)`/g;
/** The flags of the host and its commands. Any other is a format's option, which has a field on the screen. */
const HOST_FLAG = /(^|[\s`])--(log-[\w-]+|catalog[\w-]*|\w+-(timeout|memory)|workspace|bind|with-concealed|dry-run|yes)\b/;
const OPTION = /(?<=^|[\s(])--([a-z][a-z0-9-]*)/g;
const TIME = /\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z/g;
/** What a message quotes is the person's own text. */
const QUOTED = /"(?:[^"\\]|\\.)*"/g;
/** Stands for a quotation while the rest is reworded. It is one of Unicode's noncharacters, which text does not hold. */
const HELD = /\uFDD0(\d+)\uFDD0/g;

/** @param {string} command */
const placeOf = (command) => PLACES.find(([pattern]) => pattern.test(command))?.[1];

/** The label of a format's option. @param {string} name */
export const optionLabel = (name) => capitalised(name).replaceAll("-", " ");

/** Advice that only someone at a terminal can take. @param {string} clause */
function needsTerminal(clause) {
  const commands = [...clause.matchAll(COMMAND)];
  return commands.some(([, , command = ""]) => !placeOf(command)) || HOST_FLAG.test(clause.replace(COMMAND, ""));
}

/** @param {string} clause */
function reword(clause) {
  return clause
    .replace(COMMAND, (_, run, command) => (run ? "use " : "") + (placeOf(command) ?? "the command line"))
    .replace(/\bpass (--[\w-]+) (with )?(?=[^\s,;.])(?!to |for |if |and |or )/g, "set $1 to ")
    .replace(/\b(such as|or) --[\w-]+ (?=[^\s,;.])(?!to |for |if |and |or )/g, "$1 ")
    .replace(/\bpass (?=--|an? [\w ]+ such as)/g, "set ")
    .replace(OPTION, (_, name) => optionLabel(name))
    .replace(TIME, (time) => (Number.isNaN(Date.parse(time)) ? time : when(time)));
}

/** A message with screens in place of commands, fields in place of flags, and times as the reader writes them. @param {string} message */
export function forScreen(message) {
  /** @type {string[]} */
  const quotations = [];
  const held = message.replace(QUOTED, (quotation) => `\uFDD0${quotations.push(quotation) - 1}\uFDD0`);
  // The first clause is the cause, and those after it are advice.
  const clauses = held.split(/(?=[;.] )/).filter((clause, place) => place === 0 || !needsTerminal(clause));
  const reworded = clauses.map(reword).join("");
  return reworded.replace(HELD, (mark, place) => quotations[place] ?? mark);
}
