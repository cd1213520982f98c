import type { Attrs, Node } from "@tiptap/pm/model";
import { session } from "../session.ts";
import type { Native } from "./native.ts";
import { child, flag, parseXML } from "./xml.ts";

export const levelCount = 9;
/** How far each level of a new list is indented, in points. */
const levelIndent = 24;
/** The engine numbers tracked changes and drawings from here up. */
const firstSerial = 1_500_000_000;

interface List {
  /** Lists of one template count on from each other, as in Word. */
  template: Native;
  levels: (Attrs | undefined)[];
  /** The levels that start again at this list's first item. */
  restarts: number[];
}

/** A paragraph's place in a list. */
export interface Item {
  list: number;
  level: number;
  definition: Attrs;
  bullet: boolean;
}

/** A document's list definitions. New ones are only ever added. */
export class Lists {
  readonly #lists = new Map<number, List | undefined>();
  readonly #ownTemplates = new Map<boolean, number>();

  constructor(readonly nodes: Native[]) {}

  #find(type: string, number: number): Native | undefined {
    return this.nodes.findLast((node) => node.type === type && (node.attrs?.number ?? 0) === number);
  }

  get(number: number): List | undefined {
    if (!this.#lists.has(number)) this.#lists.set(number, number ? this.#read(number) : undefined);
    return this.#lists.get(number);
  }

  #read(number: number): List | undefined {
    const templateOf = (list?: Native) => list && this.#find("listTemplate", list.attrs?.template ?? 0);
    const definition = this.#find("list", number);
    const own = templateOf(definition);
    const lender = own?.attrs?.style && this.#find("list", session.styles.resolve(own.attrs.style).list);
    const template = templateOf(lender) || own;
    if (!template) return undefined;
    const list: List = { template, levels: [], restarts: [] };
    for (const { attrs = {} } of template.content ?? []) list.levels[attrs.listLevel ?? 0] = attrs;
    for (const { attrs: { listLevel = 0, start } = {}, content } of definition?.content ?? []) {
      list.levels[listLevel] = content?.at(-1)?.attrs ?? list.levels[listLevel];
      if (start === undefined) continue;
      list.levels[listLevel] = { ...list.levels[listLevel], start };
      list.restarts.push(listLevel);
    }
    return list;
  }

  /** A paragraph's own list and level, or else its style's. */
  itemOf(attrs: Attrs): Item | undefined {
    const style = attrs.list == null ? session.styles.ofParagraph(attrs) : {};
    const list = attrs.list ?? style.list ?? 0;
    const levels = this.get(list)?.levels ?? [];
    const linked = style.name ? levels.findIndex((level) => level?.style === style.name) : -1;
    const level = attrs.listLevel ?? (linked >= 0 ? linked : (style.listLevel ?? 0));
    const definition = levels[level];
    return definition && { list, level, definition, bullet: definition.numberFormat === "bullet" };
  }

  /** Defines a bulleted list, or a numbered one that counts from `start`, and returns its number. */
  create(bullets: boolean, level = 0, start = 1): number {
    const template = this.#ownTemplates.get(bullets) ?? this.#add("listTemplate", {}, plainLevels(bullets));
    this.#ownTemplates.set(bullets, template);
    return this.#add("list", { template }, bullets ? [] : [{ type: "levelOverride", attrs: { listLevel: level, start } }]);
  }

  /** Defines a list that looks like an item's, and counts from 1. */
  restart({ list, level }: Item): number {
    const { attrs, content = [] } = this.#find("list", list) ?? {};
    const others = content.filter((override) => (override.attrs?.listLevel ?? 0) !== level);
    const own = content.find((override) => !others.includes(override))?.content;
    const restart = { type: "levelOverride", attrs: { listLevel: level, start: 1 }, content: own };
    return this.#add("list", { template: attrs?.template }, [...others, restart]);
  }

  /** Templates stand before lists, as in a .docx file. */
  #add(type: string, attrs: Attrs, content: Native[]): number {
    const number =
      1 + this.nodes.reduce((last, { attrs }) => (attrs?.number < firstSerial ? Math.max(last, attrs?.number) : last), 0);
    const precedes = (node: Native) =>
      node.type === type || node.type === "listTemplate" || node.attrs?.xml?.includes("numPicBullet");
    this.nodes.splice(this.nodes.findLastIndex(precedes) + 1, 0, { type, attrs: { ...attrs, number }, content });
    this.#lists.delete(number);
    return number;
  }

  /** Labels paragraphs that are in document order. */
  *count(paragraphs: Iterable<Node>): Generator<[paragraph: Node, item: Item, label: string]> {
    const counters = new Map<Native, number[]>();
    const begun = new Set<string>();
    for (const paragraph of paragraphs) {
      const item = this.itemOf(paragraph.attrs);
      const list = item && this.get(item.list);
      if (!item || !list) continue;
      const { level } = item;
      const earlier = counters.get(list.template) ?? [];
      const restarts = list.restarts.includes(level) && begun.size < begun.add(`${item.list} ${level}`).size;
      const values = Array.from({ length: level + 1 }, (_, index) => {
        const value = index === level && restarts ? undefined : earlier[index];
        return value === undefined ? (list.levels[index]?.start ?? 0) : value + Number(index === level);
      });
      counters.set(list.template, values);
      yield [paragraph, item, labelOf(item, list, values)];
    }
  }
}

function plainLevels(bullets: boolean): Native[] {
  return Array.from({ length: levelCount }, (_, listLevel) => {
    const numberFormat = bullets ? "bullet" : ["decimal", "lowerLetter", "lowerRoman"][listLevel % 3];
    const pattern = bullets ? "•◦▪"[listLevel % 3] : `%${listLevel + 1}.`;
    const place = { indent: levelIndent * (listLevel + 1), hanging: levelIndent * 0.75 };
    return { type: "level", attrs: { listLevel, start: 1, numberFormat, pattern, ...place } };
  });
}

/** Word's bullets are mostly letters of the Symbol and Wingdings fonts, which browsers lack. */
const symbols: Record<string, string> = {
  "\uf0a7": "▪",
  "\uf06e": "■",
  "\uf0d8": "➢",
  "\uf0fc": "✓",
  "\uf076": "❖",
  "\uf0a8": "□",
  o: "◦",
};

export function showSymbol(character: string): string {
  return symbols[character] ?? character.replace(/[\uf000-\uf0ff]/g, "•");
}

function labelOf({ definition, bullet }: Item, list: List, values: number[]): string {
  const pattern: string = definition.pattern?.slice(0, 256) ?? "";
  if (bullet) return showSymbol(pattern);
  const legal = definition.xml?.includes("isLgl") && flag(child(parseXML(definition.xml), "isLgl"));
  return pattern.replace(/%([1-9])/g, (_, digit) => {
    const format = list.levels[digit - 1]?.numberFormat;
    return formatNumber(values[digit - 1] ?? 0, legal && format !== "decimalZero" ? "decimal" : format);
  });
}

const numerals = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

export function formatNumber(value: number, format = "decimal"): string {
  if (format === "none" || format === "bullet") return "";
  if (format === "decimalZero") return String(value).padStart(2, "0");
  if (value < 1 || value >= 4000) return String(value);
  if (format.startsWith("upper")) return formatNumber(value, format.replace("upper", "lower")).toUpperCase();
  if (format === "lowerLetter") return String.fromCharCode(97 + ((value - 1) % 26)).repeat(Math.ceil(value / 26));
  const [letters, worth] = (format === "lowerRoman" && numerals.find(([, worth]) => worth <= value)) || [String(value), value];
  return letters + (value > worth ? formatNumber(value - worth, format) : "");
}
