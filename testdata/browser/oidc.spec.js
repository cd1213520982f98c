// Signing in through an OpenID Connect provider on another site.
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, inspect, Server, test } from "./fixtures.js";

/** A provider that asks for an email and believes it. As localhost it is another site than the host's 127.0.0.1. */
async function startProvider() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  let asked;
  const answers = {
    "/.well-known/openid-configuration": () => ({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      jwks_uri: `${issuer}/keys`,
    }),
    "/keys": () => ({ keys: [publicKey.export({ format: "jwk" })] }),
    "/token": ({ code, code_verifier }) => {
      if (createHash("sha256").update(code_verifier).digest("base64url") !== asked.code_challenge)
        return { error: "invalid_grant" };
      const claims = { iss: issuer, aud: "crafthost", sub: code, email: code, email_verified: true, nonce: asked.nonce };
      const signed = `${encode({ alg: "RS256" })}.${encode({ ...claims, exp: Math.round(Date.now() / 1000) + 60 })}`;
      return {
        access_token: "unused",
        id_token: `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`,
      };
    },
  };
  const provider = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer);
    if (pathname === "/authorize") {
      asked = Object.fromEntries(searchParams);
      response.setHeader("Content-Type", "text/html");
      response.end(`<form action="${asked.redirect_uri}"><input type=hidden name=state value="${asked.state}"><input name=code>`);
      return;
    }
    response.setHeader("Content-Type", "application/json");
    response.end(JSON.stringify(answers[pathname]?.(Object.fromEntries(new URLSearchParams(await text(request))))));
  });
  await once(provider.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://localhost:${provider.address().port}`;
  return { issuer, close: () => provider.close() };
}

test("a member signs in at the provider, and comes back to where they were", async ({ page }) => {
  const provider = await startProvider();
  const server = await new Server(
    "--oidc-issuer",
    provider.issuer,
    "--oidc-client-id",
    "crafthost",
    "--oidc-name",
    "Acme",
  ).start();
  const signInAs = async (email) => {
    await page.getByRole("button", { name: "Sign in with Acme" }).click();
    await page.locator("input[name=code]").fill(email);
    await page.keyboard.press("Enter");
  };
  try {
    const { link } = server.run("users", "add", "ada@example.com");
    await page.goto(link);
    await signInAs("eve@example.com");
    await expect(page.getByRole("alert").first()).toContainText("No member has the email");
    await inspect(page, "sign-in-with-provider");

    await page.goto(`${server.url}/account`);
    await signInAs("ada@example.com");
    await expect(page.getByRole("button", { name: "ada@example.com" })).toBeVisible();
    await expect(page).toHaveURL(`${server.url}/account`);

    await server.kill();
    server.flags.push("--oidc-only");
    await server.start();
    await page.goto(`${server.url}/sign-in`);
    await expect(page.getByRole("button", { name: "Sign in with Acme" })).toBeVisible();
    await expect(page.getByLabel("Password")).toHaveCount(0);
  } finally {
    await server.remove();
    provider.close();
  }
});
