import { links } from "../core/address.js";
import { call } from "../core/api.js";
import { go } from "../core/route.js";
import { ask } from "./dialog.js";
import { field, input, numberIn, numberInput, pairsIn, row, textArea } from "./form.js";
import { button } from "./page.js";

async function create(values) {
  const topic = await call("POST", "/topics?partitions=false", {
    name: values.get("name"),
    partitions: numberIn(values, "partitions"),
    replicationFactor: numberIn(values, "replicationFactor"),
    configs: Object.fromEntries(pairsIn(values, "configs")),
  });
  go(links.topic(topic.name));
}

export function createTopicButton() {
  const byDefault = { placeholder: "Cluster's default" };
  const describe = () => ({
    title: "Create a topic",
    verb: "Create",
    action: create,
    content: [
      field("Name", input("name", { required: true }), "Letters, digits, dots, dashes and underscores."),
      row(
        field("Partitions", numberInput("partitions", byDefault)),
        field("Replication factor", numberInput("replicationFactor", byDefault)),
      ),
      field(
        "Settings",
        textArea("configs", { placeholder: "retention.ms=86400000" }),
        "Optional. One name=value on each line.",
      ),
    ],
  });
  return button("Create topic…", () => ask(describe), "primary");
}
