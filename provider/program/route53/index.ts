export type { Optional, RecordAlias, RecordArgs } from "./args";
export { Record } from "./record";
export type { Echo } from "./record";
