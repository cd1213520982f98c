// The entry of a simulated tab's host page.
import { identity } from "../../../host/web/assets/api.js";
import { DocumentScreen } from "../../../host/web/assets/document/screen.js";

export function show(person, page) {
  Object.assign(identity, { userId: person.id, workspaceId: person.workspaceId, csrfToken: person.csrfToken });
  const screen = new DocumentScreen(person, page, () => {
    throw new Error(`${person.name} was signed out`);
  });
  document.body.append(screen.element);
  return screen;
}
