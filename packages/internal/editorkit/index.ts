/** The bridge's kit, and the widgets that our editors share beside it. Importing this also brings in the theme. */
import "../../../abi/bridge/theme.css";
import "../../../abi/bridge/kit/kit.css";
import "./widgets.css";

export { fill, h } from "../../../abi/bridge/dom.js";
export * from "../../../abi/bridge/kit/dialog.js";
export * from "../../../abi/bridge/kit/fields.js";
export * from "../../../abi/bridge/kit/menu.js";
export * from "../../../abi/bridge/kit/message.js";
export * from "../../../abi/bridge/kit/popover.js";
export { arrange } from "./arrange.ts";
export { iconButton } from "./button.ts";
export { colorPicker } from "./colors.ts";
export { createFindBar, type FindBar, type Search } from "./findbar.ts";
export { button, type Control, createToolbar, menuButton, select } from "./toolbar.ts";
