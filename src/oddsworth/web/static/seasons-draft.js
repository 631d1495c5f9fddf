// An event as the form holds it, to and from an event as a season file holds it.

const KINDS = ["booth", "ceremony", "same_match", "group_size"];

/** A draft of `event`. Whatever it leaves out is blank, and the day and kind are those due. */
export function draftOf(kept, event = {}, number = null) {
  const told = (value) => (value === undefined ? "" : String(value ?? "sold"));
  const [a = "", b = ""] = event.booth ?? [];
  const [one = "", other = ""] = event.same_match ?? [];
  const [person = "", size = 2] = event.group_size ?? [];
  return {
    kind: KINDS.find((kind) => kind in event) ?? (kept.stage === "ceremony" ? "ceremony" : "booth"),
    number,
    original: number && event,
    place: String(number ?? ""),
    day: String(event.day ?? kept.day),
    a, b, one, other, person,
    size: String(size),
    match: told(event.match),
    also: event.also ?? [],
    only: event.only ?? false,
    except: event.except ?? [],
    seating: event.ceremony ?? confirmed(kept.season),
    beams: told(event.beams),
  };
}

export function eventOf(draft) {
  const result = (text) => (text === "sold" ? null : JSON.parse(text));
  const { also, only } = draft;
  const more = draft.match === "true" && { also, only, except: only ? draft.except : [] };
  const details = {
    booth: () => ({ booth: [draft.a, draft.b], match: result(draft.match), ...more }),
    ceremony: () => ({ ceremony: draft.seating, beams: result(draft.beams) }),
    same_match: () => ({ same_match: [draft.one, draft.other] }),
    group_size: () => ({ group_size: [draft.person, Number(draft.size)] }),
  };
  return { day: Number(draft.day), ...details[draft.kind]() };
}

/** The seating with `a` beside `b`, or sitting out if `b` is blank. Their old partners get up. */
export function seat(season, seating, a, b) {
  const clashes = ([x, y]) => x === a || y === b || (season.people && (x === b || y === a));
  return [...seating.filter((pair) => !clashes(pair)), ...(b ? [[a, b]] : [])];
}

function confirmed(season) {
  return season.events.filter((event) => event.match)
    .reduce((seating, event) => seat(season, seating, ...event.booth), []);
}
