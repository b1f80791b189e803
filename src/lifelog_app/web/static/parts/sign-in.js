import { refresh, send, useAction } from "../api.js";
import { t } from "../language.js";
import { html } from "../vendor/preact.js";
import { Card, Field, Problem, submitted, Title } from "./basics.js";

export function SignIn() {
  const action = useAction();
  const signIn = ({ token }) =>
    action.run(async () => {
      await send("POST", "/api/session", undefined, { Authorization: `Bearer ${encodeURI(token.trim())}` }).catch(
        (error) => {
          throw error.status ? new Error(t("That is not the owner's token.")) : error;
        },
      );
      refresh();
    });
  return html`
    <main class="narrow">
      <${Title} text=${t("Sign in")} />
      <${Card}>
        ${location.search === "?expired" && html`<p class="problem">${t("That link has expired.")}</p>`}
        <p>${t("Open the link that lifelog printed when it started, or paste the token from the file named token in the home folder.")}</p>
        <form class="row" onSubmit=${submitted(signIn)}>
          <${Field} label=${t("Token")}><input name="token" type="password" required autocomplete="current-password" /><//>
          <button class="primary">${t("Sign in")}</button>
        </form>
        <${Problem} error=${action.error} />
      <//>
    </main>
  `;
}
