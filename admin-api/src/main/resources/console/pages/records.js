import { links, path } from "../core/address.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { watch } from "../core/live.js";
import { RECORDS_PER_PAGE, readNewest, readPage } from "../core/reading.js";
import { go } from "../core/route.js";
import { jump, step, toolbar } from "../parts/list.js";
import { empty, loaded, muted, notice } from "../parts/page.js";
import { lsoHolder } from "../parts/partitions.js";
import { recordTable } from "../parts/record-table.js";
import { sendBox } from "../parts/send-box.js";
import { topicFrame } from "../parts/topic-frame.js";

function nothing(start, end, from) {
  if (start === end || from >= end) return empty("No records", "They appear here as soon as they are committed.");
  return empty(`No records from offset ${count(from)} on`, "Compaction and transactions leave gaps. Try older ones.");
}

/** @param offset undefined to follow the end of the log */
function recordsOf(view, topicId, offset) {
  const { topic, partition, lowWatermark: start, lastStableOffset: end } = view;
  if (start == null || end == null) return notice("warn", "No leader answers, so this partition cannot be read now.");
  const following = offset === undefined;
  const from = following ? Math.max(start, end - RECORDS_PER_PAGE) : Number(offset);
  const records = following ? readNewest(view, topicId) : readPage(view, offset);
  const to = (target) => links.records(topic, partition, target);
  const steps = h(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    muted(end > start && `Offsets ${count(start)} to ${count(end - 1)} can be read`),
    step("Oldest", from !== start && to(start)),
    step("Older", from > start && to(Math.max(start, from - RECORDS_PER_PAGE))),
    step("Newer", !records.outdated && records.data?.nextOffset < end && to(records.data.nextOffset)),
    step("Newest", !following && to()),
  );
  return [
    steps,
    lsoHolder(view),
    loaded(records, ({ items }) =>
      items.length === 0 ? nothing(start, end, from) : recordTable(topic, partition, items.toReversed()),
    ),
  ];
}

export function recordsPage({ partition = "0", offset }, topic) {
  return topicFrame(topic, ({ id, partitionCount, internal }) => {
    const view = watch(`partition ${partition}`, path`/topics/${topic}/partitions/${partition}`);
    const onChange = (event) => event.target.form.requestSubmit();
    const place = toolbar(
      jump("Partition", { max: partitionCount - 1, value: partition, onChange }, (number) =>
        go(links.records(topic, number)),
      ),
      jump("From offset", { value: offset, placeholder: "Newest" }, (number) =>
        go(links.records(topic, partition, number)),
      ),
    );
    return h(
      "div",
      { class: internal ? null : "with-aside" },
      h(
        "section",
        { "aria-label": "Records" },
        place,
        loaded(view, (data) => recordsOf(data, id, offset)),
      ),
      !internal && sendBox(topic, Number(partition)),
    );
  });
}
