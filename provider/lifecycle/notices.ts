import { IS_BLOCKED } from "./phrases";

export function blockedNotice(name: string, refusal: string): string {
  return `${name} ${IS_BLOCKED} ${refusal}`;
}
