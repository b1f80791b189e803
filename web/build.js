// Bundles each file in entries/ into the package, with the licences of all that went in: npm install && npm run build
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = "../src/lifelog_app/web/static/vendor";
const { metafile } = await build({
  entryPoints: ["entries/*.js"],
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  metafile: true,
  banner: { js: "/* Third-party code, bundled by web/build.js. See LICENSES.txt. */" },
});

// The type checker reads a bundle's types from its entry, in place of the minified code.
for (const entry of readdirSync("entries")) {
  writeFileSync(`${outdir}/${entry.replace(".js", ".d.ts")}`, `export * from "../../../../../web/entries/${entry}";\n`);
}

const folders = Object.keys(metafile.inputs).map((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
const notices = [...new Set(folders.filter(Boolean))].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8").trim() : ""}`;
});
writeFileSync(`${outdir}/LICENSES.txt`, `${notices.join(`\n\n${"=".repeat(80)}\n`)}\n`);
