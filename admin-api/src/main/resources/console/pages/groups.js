import { links, withQuery } from "../core/address.js";
import { plural } from "../core/format.js";
import { watch } from "../core/live.js";
import { groupBadge } from "../parts/group.js";
import { column, numberColumn, PAGE_SIZE, pager, search, table, toolbar } from "../parts/list.js";
import { empty, heading, link, loaded, name, notice } from "../parts/page.js";

const COLUMNS = [
  column("Group", ({ groupId }) => link(links.group(groupId), name(groupId)), "wide"),
  column("State", groupBadge),
  column("Protocol", (group) => group.protocol),
  numberColumn("Lag", (group) => group.lag),
];

export function groupsPage({ q, after }) {
  const groups = watch("groups", withQuery("/groups", { q, after, limit: PAGE_SIZE }), { every: 2000 });
  const nothing = empty(
    "No groups",
    (q ?? after) ? "None fits this filter." : "A group appears when a consumer joins it or commits an offset.",
  );
  return [
    heading({ title: "Consumer groups" }),
    toolbar(search("Filter by id")),
    loaded(groups, ({ items, nextAfter, total, complete }) => [
      !complete && notice("warn", "A coordinator does not answer, so groups may be missing."),
      items.length === 0 ? nothing : table("Groups", items, (group) => group.groupId, COLUMNS),
      pager(groups, nextAfter, total > 0 && plural(total, "group")),
    ]),
  ];
}
