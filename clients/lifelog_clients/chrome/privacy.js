// Which pages may be recorded, and what of their address.
import { mask } from "./shared/masking.js";

export const BLOCKED = `mail.* webmail.* outlook.* gmail.com proton.me fastmail.com icloud.com hey.com tuta.com
*bank* paypal.com wise.com revolut.com stripe.com venmo.com chase.com wellsfargo.com citi.com capitalone.com hsbc.*
americanexpress.com schwab.com fidelity.com barclays.* santander.* coinbase.com binance.com bidv.com.vn bidv.vn
acb.com.vn vib.com.vn tpb.vn msb.com.vn ocb.com.vn shb.com.vn momo.vn zalopay.vn vnpay.vn
1password.* bitwarden.* lastpass.com dashlane.com keepersecurity.com nordpass.com passwords.* vault.*
accounts.* account.* myaccount.* login.* signin.* auth.* sso.* id.* appleid.* okta.com auth0.com`.split(/\s+/);

const SIGN_IN = /\/(log[-_]?(in|on)|sign[-_]?(in|on|up)|oauth2?|authorize|sso|saml|2fa|mfa|dang-?nhap|checkout|(reset|forgot)[-_]?password|password[-_]?reset)([/.;]|$)/i;
const PRIVATE_NAME = /^[^.]*$|\.(localhost|local|lan|home|corp|internal|intranet|home\.arpa|ts\.net)$/;
const PRIVATE_V4 = /^(0|10|127|169\.254|192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+){2,3}$/;
const SECRET_PARAMETER = /token|secret|pass|auth|sig|session|credential|jwt|otp|^(key|api_?key|code|state|sid|pwd|utm_.*|fbclid|gclid)$/i;

export const isPrivateAddress = (ip) => PRIVATE_V4.test(ip) || /^(::|f[cd][0-9a-f]{2}:|fe[89ab][0-9a-f]:)/i.test(ip);

/** Domains as people type them: in any case, with commas or lines between, or as whole addresses. */
export function parseDomains(text) {
  return text.split(/[\s,;]+/).filter(Boolean).map((typed) => {
    const address = `https://${typed.replace(/^[a-z]+:\/\//i, "").replace(/^\*?\./, "")}`;
    if (!URL.canParse(address)) throw new Error(`“${typed}” is not a domain.`);
    return decodeURIComponent(new URL(address).hostname).replace(/^www\.|\.$/g, "");
  });
}

/** A domain covers those below it, and `*` stands for anything. */
function covers(domain, host) {
  const pattern = domain.replace(/[^\w*-]/g, "\\$&").replace(/\*+/g, ".*");
  return new RegExp(`(^|\\.)${pattern}$`).test(host);
}

export function mayRecord(address, blocked) {
  const url = new URL(address);
  const host = url.hostname.replace(/\.$/, "");
  const hidden = PRIVATE_NAME.test(host) || isPrivateAddress(host) || blocked.some((domain) => covers(domain, host));
  return /^https?:$/.test(url.protocol) && !hidden && !SIGN_IN.test(url.pathname) && !SIGN_IN.test(url.hash);
}

export function describe(address, title) {
  const url = new URL(address);
  url.username = url.password = url.hash = "";
  for (const name of [...url.searchParams.keys()]) if (SECRET_PARAMETER.test(name)) url.searchParams.delete(name);
  return { url: mask(url.href, 2000), domain: url.hostname.replace(/^www\./, ""), title: mask(title, 300) };
}
