// The heading and tabs that a topic's pages share.

import { links, path } from "../core/address.js";
import { plural } from "../core/format.js";
import { watch } from "../core/live.js";
import { currentRoute } from "../core/route.js";
import { heading, loaded, muted, tabs } from "./page.js";
import { topicBadge } from "./sync.js";

const TABS = [
  ["Partitions", ""],
  ["Records", "/records"],
  ["Settings", "/settings"],
];

export function topicUrl(name) {
  return path`/topics/${name}?partitions=false`;
}

export function topicFrame(name, view) {
  const topic = watch("topic", topicUrl(name));
  const { data } = topic;
  const tab = ([title, end]) => [title, links.topic(name) + end, links.topic(name) + end === `#${currentRoute().path}`];
  return [
    heading({
      title: name,
      trail: [["Topics", "#/topics"]],
      status: data && [
        topicBadge(data),
        muted(`${plural(data.partitionCount, "partition")}, replication factor ${data.replicationFactor}`),
      ],
    }),
    tabs("Topic", TABS.map(tab)),
    loaded(topic, view),
  ];
}
