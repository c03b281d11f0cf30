// Reads a partition's records. Stored records never change, so nothing is read again without cause.

import { path, withQuery } from "./address.js";
import { watch } from "./live.js";
import { remember } from "./screen.js";

export const RECORDS_PER_PAGE = 25;

function read({ topic, partition }, mode, offset, options) {
  // Base64 carries any bytes.
  const query = { offset, limit: RECORDS_PER_PAGE, encoding: "base64" };
  const url = withQuery(path`/topics/${topic}/partitions/${partition}/records`, query);
  return watch(`${mode} of ${partition}`, url, { every: Infinity, ...options });
}

/** A source of the page that begins at this offset. */
export function readPage(view, offset) {
  const end = Math.min(view.lastStableOffset, Number(offset) + RECORDS_PER_PAGE);
  return read(view, "page", offset, { revision: `${view.lowWatermark} ${end}` });
}

/** A source of the newest records. It adds to what it has, because one answer may stop short of the end. */
export function readNewest(view, topicId) {
  const { partition, lowWatermark: start, lastStableOffset: end } = view;
  const tail = remember(`newest of ${topicId} ${partition}`, { items: [], next: 0 });
  const { data, answeredRevision: answeredFrom } = tail.source ?? {};
  if (data && data !== tail.taken) {
    const earlier = answeredFrom <= tail.next ? tail.items.filter(({ offset }) => offset < answeredFrom) : [];
    Object.assign(tail, {
      taken: data,
      next: data.nextOffset,
      items: [...earlier, ...data.items].slice(-RECORDS_PER_PAGE),
    });
  }
  // An unclean election can cut the log below what was read.
  if (view.leaderEpoch !== tail.epoch) Object.assign(tail, { next: 0, from: null, epoch: view.leaderEpoch });
  const behind = tail.next < end;
  if (behind || tail.from == null) tail.from = Math.max(start, end - RECORDS_PER_PAGE, tail.next);
  tail.source = read(view, `newest of ${topicId}`, tail.from, { revision: tail.from, every: behind ? 1000 : Infinity });
  return { ...tail.source, data: tail.source.data && { items: tail.items.filter(({ offset }) => offset >= start) } };
}
