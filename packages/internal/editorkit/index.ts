/** The controls that our editors share. Importing this also brings in the theme. */
import "../../../abi/bridge/theme.css";
import "./kit.css";

export { fill, h } from "../../../abi/bridge/dom.js";
export { type Action, icon, iconButton, keyLabel } from "./action.ts";
export { arrange } from "./arrange.ts";
export { colorPicker } from "./colors.ts";
export { ask, type Field, showDialog } from "./dialog.ts";
export { createFindBar, type FindBar, type Search } from "./findbar.ts";
export { type MenuItem, openMenu } from "./menu.ts";
export { showMessage } from "./message.ts";
export { type Anchor, openPopover, place } from "./popover.ts";
export { button, type Control, createToolbar, menuButton, select } from "./toolbar.ts";
