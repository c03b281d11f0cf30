// Drives kafkajs. ScriptedClient.java describes the commands and their input and output.
const { readFileSync } = require("node:fs");
const { CompressionTypes, Kafka, logLevel } = require("kafkajs");

async function metadata(kafka, topic) {
  const admin = kafka.admin();
  await admin.connect();
  for (const broker of (await admin.describeCluster()).brokers) {
    console.log(`broker ${broker.nodeId} ${broker.host}:${broker.port}`);
  }
  const { topics } = await admin.fetchTopicMetadata({ topics: [topic] });
  for (const { partitionId, replicas, isr } of topics[0].partitions) {
    console.log(`partition ${partitionId} replicas ${replicas.length} isr ${isr.length}`);
  }
  await admin.disconnect();
}

async function produce(kafka, topic, partition, codec) {
  const messages = readFileSync(0, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"))
    .map(([key, value]) => ({ key, value, partition: Number(partition), headers: { codec } }));
  const compression = { none: CompressionTypes.None, gzip: CompressionTypes.GZIP }[codec];
  const producer = kafka.producer();
  await producer.connect();
  await producer.send({ topic, messages, compression });
  await producer.disconnect();
}

async function member(kafka, topic, groupId, _protocol, sessionMillis) {
  const consumer = kafka.consumer({
    groupId,
    sessionTimeout: Number(sessionMillis),
    heartbeatInterval: 300,
    maxWaitTimeInMs: 300,
  });
  process.once("SIGTERM", () => consumer.disconnect());
  await consumer.connect();
  await consumer.subscribe({ topic, fromBeginning: true });
  await consumer.run({ eachMessage: async ({ message }) => console.log(message.value.toString()) });
}

async function transact(kafka, topic, groupId) {
  const start = async (transactionTimeout = 60000) => {
    const settings = { transactionalId: groupId, transactionTimeout, idempotent: true, maxInFlightRequests: 1 };
    const producer = kafka.producer(settings);
    await producer.connect();
    return producer;
  };
  const write = async (producer, value, offset) => {
    const transaction = await producer.transaction();
    await transaction.send({ topic, messages: [{ value, partition: 0 }] });
    const topics = [{ topic, partitions: [{ partition: 0, offset }] }];
    await transaction.sendOffsets({ consumerGroupId: groupId, topics });
    return transaction;
  };
  const first = await start();
  await (await write(first, "committed", "1")).commit();
  await (await write(first, "aborted", "2")).abort();
  const zombie = await write(first, "zombie", "3");
  const second = await start();
  await (await write(second, "successor", "4")).commit();
  await zombie.commit().catch((refusal) => console.log(refusal.type));

  const third = await start(3000);
  const slow = await write(third, "slow", "5");
  const plain = kafka.producer();
  await plain.connect();
  await plain.send({ topic, messages: [{ value: "plain", partition: 0 }] });
  // This client reads only committed records by default.
  const consumer = kafka.consumer({ groupId: `other-${groupId}`, maxWaitTimeInMs: 300 });
  await consumer.connect();
  await consumer.subscribe({ topic, fromBeginning: true });
  await new Promise((reachedTheEnd) => {
    const eachMessage = async ({ message }) => {
      console.log(message.value.toString());
      if (message.value.toString() === "plain") reachedTheEnd();
    };
    consumer.run({ eachMessage });
  });
  await slow.commit().catch((refusal) => console.log(refusal.type));
  await Promise.all([first, second, third, plain, consumer].map((client) => client.disconnect()));
}

const [command, bootstrap, ...rest] = process.argv.slice(2);
const kafka = new Kafka({ brokers: bootstrap.split(","), logLevel: logLevel.NOTHING });
({ metadata, produce, member, transact })[command](kafka, ...rest);
