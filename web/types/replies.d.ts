// The type of each GET route's reply. `npm run types` writes routes.d.ts from the server's own schema.
import type { paths } from "./routes.js";

type JsonOf<Route> = Route extends { get: { responses: { 200: { content: { "application/json": infer Json } } } } }
  ? Json
  : any;

/** A path with a parameter in it has no known type. */
export type Reply<Path> = Path extends keyof paths ? JsonOf<paths[Path]> : any;
