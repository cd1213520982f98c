// Both editors in each browser engine, directly and behind nginx, with real keys and the real clipboard.
import { networkInterfaces } from "node:os";
import { engines } from "./engines.js";
import { test as base, expect, Server } from "./fixtures.js";
import { bareSite, manualSite, startNginx } from "./nginx.js";
import { freePort } from "./programs.js";
import { Visit } from "./visit.js";

const test = base.extend({
  /** `atEnd(work)` runs work after the test, however that ends. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern to find dependencies.
  atEnd: async ({}, use) => {
    const works = [];
    await use((work) => works.unshift(work));
    for (const work of works) await work();
  },

  /** `visit(engine, server, origin)` starts a browser, and signs a new member in. */
  visit: ({ atEnd }, use) =>
    use(async (engine, server, origin = server.url) => {
      const tab = await engines[engine]();
      atEnd(() => tab.close());
      return new Visit(tab, server, origin).join();
    }),
});

/** @param {Visit} visit */
async function editBoth(visit) {
  await visit.openEditor("book", "sheet");
  await visit.hasKeyboard();
  for (const entry of ["Rent", "1200", "=A2*2"]) {
    await visit.tab.type(entry);
    await visit.press("Enter");
  }
  await visit.saved("book", "a.csv", "Rent\n1200\n2400");
  await visit.click('[data-cell="A2"]');
  await visit.press("Shift+ArrowDown", "Control+c", "ArrowRight", "Control+v");
  await visit.saved("book", "a.csv", "Rent,\n1200,1200\n2400,2400");

  // Someone else's change arrives by the event stream.
  await visit.api("POST /pages/book/craft/edits", { commands: [{ kind: "cell.set", sheet: "Sheet1", cell: "B2", input: "7" }] });
  await visit.sees('[data-cell="B3"]', "14");
  await visit.click('[data-cell="A2"]');
  await visit.press("Shift+ArrowDown", "Shift+ArrowRight", "Shift+F10");
  await visit.sees("[role=menuitem]:nth-child(2)", "Copy");
  await visit.click("[role=menuitem]:nth-child(2)");

  await visit.openEditor("letter", "word");
  await visit.sees('[aria-label="Document"][aria-readonly="false"]');
  await visit.hasKeyboard();
  await visit.tab.type("Dear ");
  await visit.press("Control+b");
  await visit.tab.type("Ada");
  await visit.press("Control+b", "Enter", "Control+v", "Control+s");
  await visit.saved("letter", "a.md", expect.stringMatching(/^Dear \*\*Ada\*\*\s+\| 1200 \| 7 \|\n.*\n\| 2400 \| 14 \|$/));
}

/** A sandboxed frame may not submit a form, so each engine's own Enter and Escape matter. @param {Visit} visit */
async function answerDialog(visit) {
  const askForLink = async (address) => {
    await visit.press("Control+k");
    await visit.sees("dialog[open]", "Insert link");
    await visit.tab.type(address);
  };
  await visit.openEditor("note", "word");
  await visit.sees('[aria-label="Document"][aria-readonly="false"]');
  await visit.hasKeyboard();
  await askForLink("https://example.com/no");
  await visit.press("Escape");
  await visit.tab.type("See ");
  await askForLink("https://example.com/yes");
  await visit.press("Enter", "Enter");
  await visit.tab.type("Thanks");
  await visit.saved("note", "a.txt", expect.stringMatching(/^See https:\/\/example.com\/yes\s+Thanks$/));
}

for (const engine of Object.keys(engines)) {
  test(`both editors take typing, pasting and a dialog's keys in ${engine}`, async ({ visit, server }) => {
    const direct = await visit(engine, server);
    await editBoth(direct);
    await answerDialog(direct);
    await direct.tab.open(`${server.url}/artifacts`);
    await direct.sees("main", "letter");
  });
}

/** Imports a file that is past nginx's usual limit, as the web app does, and returns its slug or the refusal's code. */
async function importLarge({ tab }) {
  await tab.leaveEditor();
  return tab.evaluate(async () => {
    const { api } = await import(`${location.origin}/assets/api.js`);
    const [body, query] = [new Blob(["a".repeat(2 << 20)]), { slug: "large", applicationId: "word", fileName: "a.txt" }];
    return api("POST /documents", { body, query }).then(
      ({ slug }) => slug,
      ({ code }) => code,
    );
  });
}

test("they do behind an nginx that loses the port, of which the host knows nothing", async ({ visit, server, atEnd }) => {
  const port = await freePort();
  atEnd(await startNginx(port, bareSite(port, server.url)));
  const proxied = await visit("WebKit", server, `http://127.0.0.1:${port}`);
  await editBoth(proxied);
  expect(await importLarge(proxied)).toBe("too_large");
});

test("they do behind the manual's nginx, with TLS and an origin for editors", async ({ visit, atEnd }) => {
  const port = await freePort();
  const [origin, editors] = [`https://localhost:${port}`, `https://127.0.0.1:${port}`];
  const server = new Server("--public-url", origin, "--trusted-proxy", "127.0.0.1", "--editor-origin", editors);
  server.address = `127.0.0.1:${await freePort()}`;
  atEnd(() => server.remove());
  await server.start();
  atEnd(await startNginx(port, manualSite(port, server.url)));
  const proxied = await visit("Firefox", server, origin);
  await editBoth(proxied);
  expect(await importLarge(proxied)).toBe("large");
  expect(new URL(server.link).origin).toBe(origin);
});

const hasIPv6 = Object.values(networkInterfaces()).some((addresses) => addresses.some(({ address }) => address === "::1"));

test("they do at an IPv6 address, which a policy cannot name", async ({ visit, server, atEnd }) => {
  test.skip(!hasIPv6, "this machine has no IPv6 loopback");
  const port = await freePort();
  atEnd(await startNginx(port, bareSite(port, server.url).replace("listen", `listen [::1]:${port}; listen`)));
  await editBoth(await visit("WebKit", server, `http://[::1]:${port}`));
});
