// Builds paths and queries, for links and for the API alike.

/** A template tag that percent-encodes what is put into it. */
export function path(literals, ...names) {
  return String.raw({ raw: literals }, ...names.map(encodeURIComponent));
}

/** Leaves out the parameters that are null or undefined. */
export function withQuery(base, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null)).toString();
  return query ? `${base}${base.includes("?") ? "&" : "?"}${query}` : base;
}

export const links = {
  broker: (id) => path`#/brokers/${id}`,
  topic: (name) => path`#/topics/${name}`,
  partition: (topic, partition) => path`#/topics/${topic}/partitions/${partition}`,
  records: (topic, partition, offset) => withQuery(path`#/topics/${topic}/records`, { partition, offset }),
  group: (id) => path`#/groups/${id}`,
};
