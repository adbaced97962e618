import { expect, test } from "vitest";
import { deletions } from "../../provider/kubernetes/guard/deletions";
import { addUpPastLimit, withinHour, withRun } from "../../provider/kubernetes/guard/recent-changes";

const records = (hosts: string) => [...hosts].map((host) => ({ child: host, hostname: host }));

/** Each letter is a host, and each state a run. A third of the hosts may go. Gives those that are left. */
function left(states: string, minutesApart: number) {
  const [first, ...later] = states.split(" ").map(records);
  let [before, recent] = [first, []];
  for (const [index, wanted] of later.entries()) {
    const now = index * minutesApart * 60_000;
    recent = withinHour(recent, now);
    const deleted = deletions(before, wanted);
    const isWithheld = addUpPastLimit(recent, { before, deleted }, (hosts) => Math.floor(hosts / 3));
    const after = isWithheld ? [...wanted, ...deleted] : wanted;
    [before, recent] = [after, withRun(recent, { before, after }, now)];
  }
  return before
    .map(({ child }) => child)
    .sort()
    .join("");
}

test.each([
  ["deletions add up", "abcdef abcde abcd abc ab a", 1, "abcd"],
  ["not those of an hour ago", "abcdef abcde abcd abc ab a", 60, "a"],
  ["hosts that came within the hour may go", "abc ab abx ab aby ab", 1, "ab"],
  ["additions offset nothing", "abc abuvwxyz auvwxyz", 1, "abuvwxyz"],
])("%s", (_, states, minutesApart, expected) => expect(left(states, minutesApart)).toBe(expected));
