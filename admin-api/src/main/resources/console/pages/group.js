import { links, withQuery } from "../core/address.js";
import { h } from "../core/dom.js";
import { count, plural, UNKNOWN } from "../core/format.js";
import { watch } from "../core/live.js";
import { groupBadge } from "../parts/group.js";
import { column, numberColumn, PAGE_SIZE, pager, table } from "../parts/list.js";
import { card, empty, facts, heading, link, loaded, name, section } from "../parts/page.js";
import { partitionKey, partitionLink } from "../parts/partitions.js";

function committed({ topic, partition, committedOffset }) {
  return committedOffset == null
    ? UNKNOWN
    : link(links.records(topic, partition, committedOffset), count(committedOffset));
}

function lag(row) {
  return [
    count(row.lag),
    row.heldBack > 0 && h("p", { class: "holder" }, `${count(row.heldBack)} behind an open transaction`),
  ];
}

function offsetTable({ offsets, members }) {
  if (offsets.length === 0) return empty("No offsets", "The group has committed none, and reads no partition.");
  const readers = new Map(
    members.flatMap((member) => member.assignment.map((place) => [partitionKey(place), member.clientId])),
  );
  return table("Offsets", offsets, partitionKey, [
    column("Partition", partitionLink),
    members.length > 0 && column("Read by", (row) => name(readers.get(partitionKey(row)) ?? UNKNOWN)),
    column("Committed", committed, "number"),
    numberColumn("High watermark", (row) => row.highWatermark),
    column("Lag", lag, "number"),
  ]);
}

/** The API gives all members at once, so they are paged here. */
function memberPages(source, first) {
  const { members } = source.data;
  if (members.length === 0) return empty("No members", "No consumer is connected.");
  const next = first + PAGE_SIZE;
  return [
    table("Members", members.slice(first, next), (member) => member.memberId, [
      column("Client", (member) => name(member.clientId)),
      column("Member", (member) => name(member.instanceId ?? member.memberId)),
      column("Host", (member) => member.host),
      numberColumn("Partitions", (member) => member.assignment.length),
    ]),
    pager(source, next < members.length ? next : null, plural(members.length, "member"), "member"),
  ];
}

export function groupPage({ after, member }, id) {
  // Not every id can stand in a path.
  const group = watch("group", withQuery("/groups/-", { id, after, limit: PAGE_SIZE }), { every: 2000 });
  return [
    heading({
      title: id || "(empty)",
      trail: [["Consumer groups", "#/groups"]],
      status: group.data && groupBadge(group.data),
    }),
    loaded(group, (data) => [
      card(
        facts(
          ["Lag", count(data.lag)],
          ["Members", count(data.members.length)],
          ["Protocol", data.protocol],
          ["Assignor", name(data.assignor ?? UNKNOWN)],
          ["Coordinator", link(links.broker(data.coordinator), `Broker ${data.coordinator}`)],
        ),
      ),
      section("Offsets", [
        offsetTable(data),
        pager(group, data.nextAfter, data.total > 0 && plural(data.total, "partition")),
      ]),
      section("Members", memberPages(group, Number(member) || 0)),
    ]),
  ];
}
