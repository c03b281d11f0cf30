import { links, withQuery } from "../core/address.js";
import { h } from "../core/dom.js";
import { go } from "../core/route.js";
import { jump, toolbar } from "../parts/list.js";
import { link } from "../parts/page.js";
import { partitionPages } from "../parts/partitions.js";
import { healthChoice } from "../parts/sync.js";
import { topicFrame } from "../parts/topic-frame.js";

export function topicPage({ health, after }, topic) {
  return topicFrame(topic, ({ partitionCount }) => [
    toolbar(
      healthChoice(),
      partitionCount > 1 &&
        jump("Go to partition", { max: partitionCount - 1 }, (number) => go(links.partition(topic, number))),
      h("div", { class: "actions" }, link(withQuery("#/events", { topic }), "Events of this topic")),
    ),
    partitionPages({ topic, health, after }),
  ]);
}
