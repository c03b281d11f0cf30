// Puts the state of replication into words.

import { count, words } from "../core/format.js";
import { choice } from "./list.js";
import { badge } from "./page.js";

const REASONS = {
  BROKER_DOWN: "it is down",
  BROKER_STOPPING: "it is shutting down",
  NO_LEADER: "there is no leader to catch up with",
  NOT_CONNECTED: "it does not follow the leader; check the replication port",
  CATCHING_UP: "it is copying what it missed",
  ON_PROBATION: "it was slow, and must keep up for a while",
  DAMAGED: "its log is damaged",
  DISK_FULL: "its disk is full",
};

/** A replica that a move adds is outside the ISR by plan, which is no fault. */
export function isMovingIn(replica) {
  return replica.outOfSyncReason === "MOVING_IN";
}

export function outOfSyncReason(replica) {
  const { broker, outOfSyncReason: reason } = replica;
  if (isMovingIn(replica)) return `A replica is moving to broker ${broker}.`;
  return `Broker ${broker} is out of sync${reason ? `: ${REASONS[reason] ?? words(reason)}` : ""}.`;
}

/** The states that the API filters by, worst first, each with the field that counts it. */
export const TROUBLES = [
  { health: "offline", field: "offlinePartitions", title: "Offline", tone: "bad" },
  { health: "underMinIsr", field: "underMinIsrPartitions", title: "Below min ISR", tone: "bad" },
  { health: "underReplicated", field: "underReplicatedPartitions", title: "Under-replicated", tone: "warn" },
];

export function partitionBadge({ leader, isr, osr, minIsr, replicaStates }) {
  const movingIn = replicaStates.filter(isMovingIn).length;
  const trouble = TROUBLES[[leader == null, isr.length < minIsr, osr.length > movingIn].indexOf(true)];
  if (trouble) return badge(trouble.tone, trouble.title);
  return movingIn > 0 ? badge("info", "Moving") : badge("good", "In sync");
}

export function topicBadge(topic) {
  const trouble = TROUBLES.find(({ field }) => topic[field] > 0);
  return trouble ? badge(trouble.tone, `${trouble.title}: ${count(topic[trouble.field])}`) : badge("good", "In sync");
}

export function healthChoice() {
  return choice("Health", "health", [["All", null], ...TROUBLES.map(({ title, health }) => [title, health]).reverse()]);
}
