import type { components } from "./schema.gen";

/** The schemas of docs/openapi.yaml, by name. */
export type Api = components["schemas"];
