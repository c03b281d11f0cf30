// Which page an address shows. A page gets the query, and then the names at the stars.

import { match } from "./core/route.js";
import { brokerPage } from "./pages/broker.js";
import { brokersPage } from "./pages/brokers.js";
import { eventsPage } from "./pages/events.js";
import { groupPage } from "./pages/group.js";
import { groupsPage } from "./pages/groups.js";
import { movesPage } from "./pages/moves.js";
import { overviewPage } from "./pages/overview.js";
import { partitionPage } from "./pages/partition.js";
import { partitionsPage } from "./pages/partitions.js";
import { recordsPage } from "./pages/records.js";
import { topicPage } from "./pages/topic.js";
import { topicSettingsPage } from "./pages/topic-settings.js";
import { topicsPage } from "./pages/topics.js";
import { transactionsPage } from "./pages/transactions.js";
import { empty, heading, link, problem } from "./parts/page.js";

/** Those with a title are in the menu. */
export const ROUTES = [
  ["/", overviewPage, "Overview"],
  ["/brokers", brokersPage, "Brokers"],
  ["/brokers/*", brokerPage],
  ["/topics", topicsPage, "Topics"],
  ["/topics/*", topicPage],
  ["/topics/*/records", recordsPage],
  ["/topics/*/settings", topicSettingsPage],
  ["/topics/*/partitions/*", partitionPage],
  ["/partitions", partitionsPage, "Partitions"],
  ["/groups", groupsPage, "Groups"],
  ["/groups/*", groupPage],
  ["/transactions", transactionsPage, "Transactions"],
  ["/moves", movesPage, "Moves"],
  ["/events", eventsPage, "Events"],
];

export function pageAt({ path, query }) {
  for (const [pattern, page] of ROUTES) {
    const names = match(pattern, path);
    try {
      if (names) return page(query, ...names);
    } catch (error) {
      // Otherwise the last drawing would stay, and pass for the present.
      reportError(error);
      return [heading({ title: "The console failed to draw this page" }), problem(error)];
    }
  }
  return [heading({ title: "No such page" }), empty("This link leads nowhere", link("#/", "Go to the overview"))];
}
