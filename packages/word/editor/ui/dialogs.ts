import { ask, type Field, fieldsOf, h } from "../../../internal/editorkit/index.ts";
import { completeAddress, linkAt, setLink } from "../edit/links.ts";
import { changePage, pageSetup } from "../edit/page.ts";
import { changeParagraphs, currentParagraph, effective } from "../edit/paragraphs.ts";
import { changeSelectedNode, insertPictures, selectedNode, sizeFor } from "../edit/pictures.ts";
import { insertTable } from "../edit/tables.ts";
import { createStoryView } from "../editor.ts";
import { addressOf } from "../look/elements.ts";
import { withAttrs } from "../model/nodes.ts";
import { run, session } from "../session.ts";

const inches = /-(US|CA)$/.test(navigator.language);
const [unit, pointsPerUnit] = inches ? ["in", 72] : ["cm", 72 / 2.54];

function length(label: string, points: number, least = 0): Field {
  const attributes = { required: true, step: "any", min: least, max: inches ? 22 : 55 };
  return { label: `${label} (${unit})`, type: "number", value: Number((points / pointsPerUnit).toFixed(2)), attributes };
}

/** The lengths that the person changed, in points. The others keep their exact values. */
function changedLengths(fields: Record<string, Field>, values: Record<string, string>): Record<string, number> {
  const changed = Object.entries(fields).filter(([name, { type, value }]) => type === "number" && Number(values[name]) !== value);
  return Object.fromEntries(changed.map(([name]) => [name, Math.round(Number(values[name]) * pointsPerUnit * 20) / 20]));
}

export async function askForLink(): Promise<void> {
  const { state } = session.active;
  const link = linkAt(state);
  const span = link && state.selection.to <= link.to ? link : state.selection;
  const text = state.doc.textBetween(span.from, span.to, " ");
  const values = await ask(
    link ? "Edit link" : "Insert link",
    fieldsOf({
      address: {
        label: "Address",
        value: link && addressOf(link.mark),
        attributes: { required: true, placeholder: "example.com" },
      },
      text: { label: "Text to show", value: text },
    }),
    "Apply",
    ({ address }) => (completeAddress(address) ? undefined : "Enter a web or e-mail address."),
  );
  if (!values || session.active.state.doc !== state.doc) return;
  const replacement = span.from === span.to ? values.text || values.address : values.text === text ? undefined : values.text;
  run(setLink(span, completeAddress(values.address) ?? "", replacement));
}

export async function askForTable(): Promise<void> {
  const count = (label: string, max: number): Field => ({
    label,
    type: "number",
    value: 3,
    attributes: { required: true, min: 1, max },
  });
  const values = await ask("Insert table", fieldsOf({ columns: count("Columns", 63), rows: count("Rows", 500) }), "Insert");
  if (values) run(insertTable(Number(values.rows), Number(values.columns)));
}

export function askForPicture(): void {
  const input = h("input", { type: "file", accept: "image/*", multiple: true });
  input.onchange = () => insertPictures([...(input.files ?? [])]);
  input.click();
}

export async function editPicture(): Promise<void> {
  const { state } = session.active;
  const picture = selectedNode(state, "image");
  if (!picture) return;
  const fields = {
    alt: { label: "Alt text, for people who cannot see the picture", type: "multiline", value: picture.attrs.alt ?? "" } as Field,
    width: length("Width", picture.attrs.width, 0.01),
  };
  const values = await ask("Picture", fieldsOf(fields), "Apply");
  if (!values) return;
  const { width } = changedLengths(fields, values);
  run(
    changeSelectedNode(state, (node) =>
      withAttrs(node, { alt: values.alt.trim() || null, ...(width && sizeFor(node.attrs, width)) }),
    ),
  );
}

export async function editTextBoxes(): Promise<void> {
  const owner = session.active;
  const { state } = owner;
  const shape = selectedNode(state, "shape");
  if (!shape) return;
  const views = shape.children.map((box) => createStoryView(h("div", { class: "story text-box" }), box, "Text box", false));
  const confirmed = await ask(
    "Text box",
    views.map(({ dom }) => dom),
    "Apply",
  );
  const boxes = views.map(({ state }) => state.doc);
  for (const view of views) view.destroy();
  session.active = owner;
  if (confirmed) run(changeSelectedNode(state, () => shape.type.create(shape.attrs, boxes, shape.marks)));
}

export async function editParagraph(): Promise<void> {
  const attrs = currentParagraph(session.active.state);
  const now = (key: string) => effective(attrs, key) ?? 0;
  const space = (label: string, key: string): Field => ({
    label: `${label} (pt)`,
    type: "number",
    value: now(key),
    attributes: { required: true, min: 0, max: 1584, step: "any" },
  });
  const lengths = {
    indent: length("Indent", now("indent"), -5),
    first: length("First line, negative to hang", now("firstLine") - now("hanging"), -20),
  };
  const spaces = { spaceBefore: space("Space before", "spaceBefore"), spaceAfter: space("Space after", "spaceAfter") };
  const values = await ask("Indents and spacing", fieldsOf({ ...lengths, ...spaces }), "Apply");
  if (!values) return;
  const { first, ...changes } = changedLengths(lengths, values);
  for (const key of ["spaceBefore", "spaceAfter"] as const)
    if (Number(values[key]) !== now(key)) changes[key] = Number(values[key]);
  const firstLine = first !== undefined && { firstLine: first < 0 ? null : first, hanging: first < 0 ? -first : null };
  run(changeParagraphs(() => ({ ...changes, ...firstLine })));
}

const papers: Record<string, number[]> = {
  A4: [595.3, 841.9],
  A5: [419.55, 595.3],
  A3: [841.9, 1190.55],
  Letter: [612, 792],
  Legal: [612, 1008],
};

export async function editPage(): Promise<void> {
  const page = pageSetup();
  const sides = [page.pageWidth, page.pageHeight].sort((a, b) => a - b);
  const known = Object.keys(papers).find((name) =>
    papers[name]?.every((side, index) => Math.abs(side - (sides[index] ?? 0)) < 2),
  );
  const margins = {
    marginTop: length("Top margin", page.marginTop, -5),
    marginBottom: length("Bottom margin", page.marginBottom, -5),
    marginLeft: length("Left margin", page.marginLeft),
    marginRight: length("Right margin", page.marginRight),
  };
  const options = (...names: string[]): Field["options"] => names.map((name) => [name, name]);
  const fields = {
    paper: { label: "Paper", value: known ?? "Custom", options: options(...Object.keys(papers), ...(known ? [] : ["Custom"])) },
    turn: {
      label: "Orientation",
      value: page.pageWidth > page.pageHeight ? "Landscape" : "Portrait",
      options: options("Portrait", "Landscape"),
    },
    ...margins,
  };
  const wanted = (values: Record<keyof typeof fields, string>) => {
    const [short = 0, long = 0] = (values.paper !== known && papers[values.paper]) || sides;
    const size = values.turn === "Landscape" ? { pageWidth: long, pageHeight: short } : { pageWidth: short, pageHeight: long };
    return {
      ...page,
      ...size,
      orientation: values.turn === "Landscape" ? "landscape" : null,
      ...changedLengths(margins, values),
    };
  };
  const check = (values: Record<keyof typeof fields, string>) => {
    const { pageWidth, pageHeight, marginLeft, marginRight, marginTop, marginBottom } = wanted(values);
    const room = Math.min(pageWidth - marginLeft - marginRight, pageHeight - marginTop - marginBottom);
    return room < 72 ? "These margins leave no room for text." : undefined;
  };
  const values = await ask("Page setup", fieldsOf(fields), "Apply", check);
  if (values) changePage(wanted(values));
}
