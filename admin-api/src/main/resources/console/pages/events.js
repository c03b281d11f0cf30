import { withQuery } from "../core/address.js";
import { h } from "../core/dom.js";
import { plural } from "../core/format.js";
import { watch } from "../core/live.js";
import { go } from "../core/route.js";
import { input, numberInput } from "../parts/form.js";
import { PAGE_SIZE, pager } from "../parts/list.js";
import { heading, loaded } from "../parts/page.js";
import { timeline } from "../parts/timeline.js";

function filters({ topic, partition, broker }) {
  function onSubmit(event) {
    event.preventDefault();
    const given = [...new FormData(event.target)].filter(([, value]) => value !== "");
    go(withQuery("#/events", Object.fromEntries(given)));
  }
  const named = (title, value) => ({ "aria-label": title, placeholder: title, value });
  return h(
    "form",
    { class: "toolbar", onSubmit },
    input("topic", { type: "search", ...named("Topic's full name", topic) }),
    numberInput("partition", { min: 0, ...named("Partition", partition) }),
    numberInput("broker", { min: 0, ...named("Broker", broker) }),
    h("button", null, "Filter"),
  );
}

export function eventsPage(query) {
  const { topic, partition, broker, before } = query;
  const events = watch("events", withQuery("/events", { topic, partition, broker, before, limit: PAGE_SIZE }));
  return [
    heading({ title: "Events" }),
    filters(query),
    loaded(events, ({ items, nextBefore }) => [
      timeline(items),
      pager(events, nextBefore, `${plural(items.length, "event")}, newest first`, "before"),
    ]),
  ];
}
