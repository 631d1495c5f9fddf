// The form for a title, a cast and its groups.
import { $, el } from "./site.js";
import { button } from "./seasons-parts.js";

/** Commas separate names only on a single line, so that a name in a list may hold one. */
const names = (text) =>
  text.split(text.trim().includes("\n") ? "\n" : /[,;]/)
    .map((name) => name.replace(/^[\s,;]+|[\s,;]+$/g, "")).filter(Boolean);

export function castForm(form) {
  const fields = form.elements;
  const groups = $("[data-groups]", form);
  const adder = $("[data-add-group]", form);
  const hasSides = () => fields.sides.value === "two";

  function arrange() {
    $("[data-first]", form).textContent = hasSides() ? "Left side" : "Everyone";
    for (const node of form.querySelectorAll("[data-second]")) node.hidden = !hasSides();
  }

  function addGroup({ side = "right", size = 2, includes = [] } = {}) {
    const sides = ["left", "right"].map((name) => el("option", { selected: name === side }, name));
    const group = el("fieldset", { class: "group" },
      el("legend", {}, "People who share a partner"),
      el("div", { class: "halves" },
        el("label", { class: "field" }, "How many",
          el("input", { type: "number", min: 2, max: 31, value: size, required: true })),
        el("label", { class: "field", "data-second": true }, "Their side", el("select", {}, sides))),
      el("label", { class: "field" }, "Those known, if any",
        el("textarea", { rows: 2 }, includes.join("\n"))),
      button("Remove", () => (group.remove(), adder.focus())));
    groups.append(group);
    arrange();
    return group;
  }

  function read() {
    const [left, right] = [fields.left, fields.right].map((field) => names(field.value));
    return {
      title: fields.title.value,
      ...(hasSides() ? { left, right } : { people: left }),
      groups: [...groups.children].map((group) => ({
        side: hasSides() ? $("select", group).value : null,
        size: Number($("input", group).value),
        includes: names($("textarea", group).value),
      })),
    };
  }

  function fill(season) {
    fields.title.value = season.title ?? "";
    fields.sides.value = season.people ? "none" : "two";
    fields.left.value = (season.people ?? season.left).join("\n");
    fields.right.value = (season.right ?? []).join("\n");
    groups.replaceChildren();
    for (const group of season.groups ?? []) addGroup(group);
    arrange();
  }

  form.addEventListener("change", arrange);
  addEventListener("pageshow", arrange);
  adder.addEventListener("click", () => $("input", addGroup()).focus());
  return { read, fill };
}
