// The watcher as an actor. Its publishers, their rounds, its view of the history and its turns with a run's provider
// are the real ones. This file stands for the processes, the socket and the timers.
import { UserError } from "../../../provider/base/errors";
import { takingTurns } from "../../../provider/watch/consent";
import { History } from "../../../provider/watch/history";
import { Publishers } from "../../../provider/watch/publishers";
import { briefingFor, listsOf } from "../../watch/briefing";
import { manifestOf } from "../component/history";
import { ACTORS } from "./oracle";
import { COMPONENT, optionsOf } from "./stack";

const NO_EVENTS = { hasPolicies: false, refused: new Set() };

export function startWatcher(world, stack, mishaps = {}) {
  const { clock, counts, fault } = world;
  const { version, template } = stack;
  const process = world.start({ index: ACTORS.watcher, state: [] }, mishaps);
  const readHistory = async (count) => {
    await clock.sleep(clock.random() * 100);
    const updates = stack.history.slice(0, count);
    await clock.sleep(clock.random() * 100);
    return fault.history?.(updates) ?? updates;
  };
  const history = new History({ history: readHistory }, () => {});
  const say = (line) => void (/^[+~-] /.test(line) && counts[line[0] === "-" ? "removals" : "writesAhead"]++);
  const accounts = { get: async () => process.account };
  const publishers = new Publishers(
    history,
    say,
    () => accounts,
    () => String(++world.serial),
  );
  const publisher = () => publishers.byComponent.get(COMPONENT);
  let [isEnded, rounds] = [false, Promise.resolve()];
  const isAlive = () => process.isAlive() && !isEnded;

  /** A question over the socket, which fails once the watcher is gone. */
  async function ask(question) {
    const answer = isAlive() ? await process.untilKilled(question()) : undefined;
    if (!isAlive()) throw new UserError("The watcher has ended.");
    return answer;
  }

  function publish(retries = false) {
    const current = (listing) => listsOf(stack.objects.map(manifestOf))(listing);
    const round = () => publisher()?.publish(current, retries);
    if (isAlive()) rounds = process.untilKilled(round());
    return rounds;
  }
  publishers.stirred = () => publish();

  const turns = {
    write: (news) => ask(() => publisher().write(news)),
    delete: (urn) => ask(() => publisher().delete(urn)),
    done: (done) =>
      ask(() =>
        publisher()
          .done(done)
          .then(() => void publish()),
      ),
    ...fault.turns,
  };

  async function reportOf(unrecorded) {
    if (stack.version !== version) {
      const abandoned = stack.deployment ? [] : unrecorded.map(({ child }) => child);
      return { report: { component: COMPONENT, outdated: "outdated", abandoned } };
    }
    const { objects, before, memory, abandoned, children } = await stack.program(version, unrecorded);
    const briefing = await briefingFor(objects.map(manifestOf), {
      options: { zones: [template.zone], recordTypes: ["TXT"], ...optionsOf(version) },
      recipe: { allowEmpty: true },
      ...{ before, after: memory, templates: [template], situation: { cluster: memory.cluster } },
      credentials: { variables: globalThis.process.env },
    });
    return { report: { component: COMPONENT, briefing, abandoned }, children, memory };
  }

  /** A preview, or an `up`. */
  async function attempt(update, records) {
    const { report, children, memory } = await reportOf((await ask(() => publisher()?.begin())) ?? []);
    await ask(() => publishers.reported(report, update, records));
    if (report.outdated || !records) return { result: report.outdated ?? "succeeded", records, reports: [report] };
    const run = stack.start(ACTORS.recording, (provider) => takingTurns(provider, turns));
    stack.memory = memory;
    await run.up(children);
    return { result: run.errors.length > 0 ? "failed" : "succeeded", records, reports: [report] };
  }

  async function ending(attempting) {
    const outcome = await attempting;
    await ask(() => publishers.ended({ ...outcome, events: NO_EVENTS }));
    return outcome.result;
  }

  async function run(records) {
    const update = await ask(() => history.latest());
    const isCurrent = publishers.heed(update) && publisher() && !publisher().isInDoubt;
    const previewed = isCurrent && records ? "succeeded" : await ending(attempt(update, false));
    if (!records || previewed !== "succeeded") return previewed;
    return ending(stack.update(ACTORS.recording, () => attempt(update, true)));
  }

  /** It makes one run at a time. */
  let running = Promise.resolve();
  const inTurn = (records) => () =>
    (running = running.then(() => run(records)).catch((error) => (isAlive() ? Promise.reject(error) : "killed")));

  return {
    version,
    publishers,
    isAlive,
    preview: inTurn(false),
    record: inTurn(true),
    publish,
    changed: () => (publisher()?.changed(), publish()),
    need: () => publisher().need(),
    end: () => void (isEnded = true),
  };
}
