// The cluster's health, which every page shows.

import { plural } from "../core/format.js";
import { watch } from "../core/live.js";

export function watchCluster() {
  return watch("cluster", "/cluster", { lasting: true });
}

/** The worst that is true of the cluster: its tone, a word for it, and what it means for users. */
export function verdict(cluster) {
  const { offlinePartitions: offline, underMinIsrPartitions: unwritable, underReplicatedPartitions: behind } = cluster;
  if (cluster.healthy) return ["good", "Healthy", "Every broker is up, and every replica is in sync."];
  if (cluster.activeController == null)
    return ["bad", "No controller", "Leaders go on serving, but none can be replaced."];
  if (offline > 0) return ["bad", "Partly offline", `${plural(offline, "partition")} can be neither read nor written.`];
  if (unwritable > 0)
    return ["bad", "Refusing writes", `Writes with acks=all fail on ${plural(unwritable, "partition")}.`];
  if (!cluster.brokers) return ["warn", "No brokers", "None has registered yet."];
  const faults = [
    cluster.brokersDown > 0 && `${plural(cluster.brokersDown, "broker")} down`,
    behind > 0 && `${plural(behind, "partition")} under-replicated`,
  ];
  return ["warn", "Degraded", `${faults.filter(Boolean).join(", ")}. Every partition can still be read and written.`];
}
