"""Drives confluent-kafka. ScriptedClient.java describes the commands and their input and output."""

import signal
import sys
import threading

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaException, Producer, TopicPartition


def metadata(bootstrap, topic):
    cluster = Producer({"bootstrap.servers": bootstrap}).list_topics(timeout=30)
    for broker in cluster.brokers.values():
        print(f"broker {broker.id} {broker.host}:{broker.port}")
    for partition in cluster.topics[topic].partitions.values():
        print(f"partition {partition.id} replicas {len(partition.replicas)} isr {len(partition.isrs)}")


def produce(bootstrap, topic, partition, codec):
    errors = []
    producer = Producer({"bootstrap.servers": bootstrap, "compression.type": codec, "acks": "all"})
    for line in sys.stdin.read().splitlines():
        key, value = line.split("\t")
        producer.produce(
            topic,
            partition=int(partition),
            key=key,
            value=value,
            headers={"codec": codec},
            on_delivery=lambda error, _: error and errors.append(error),
        )
    producer.flush()
    if errors:
        raise KafkaException(errors[0])


def consume(bootstrap, topic, partition, count):
    # The client insists on a group id, though it neither joins nor commits.
    consumer = Consumer(
        {"bootstrap.servers": bootstrap, "group.id": "unused", "enable.auto.commit": False, "check.crcs": True}
    )
    consumer.assign([TopicPartition(topic, int(partition), OFFSET_BEGINNING)])
    for _ in range(int(count)):
        record = consumer.poll()
        if record.error():
            raise KafkaException(record.error())
        headers = ",".join(f"{name}={value.decode()}" for name, value in record.headers())
        print(record.offset(), record.key().decode(), record.value().decode(), headers, sep="\t")
    consumer.close()


def member(bootstrap, topic, group, protocol, session_millis):
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    settings = {"bootstrap.servers": bootstrap, "group.id": group, "auto.offset.reset": "earliest"}
    if protocol == "consumer":
        settings["group.protocol"] = "consumer"
    else:
        settings["partition.assignment.strategy"] = protocol
        settings["session.timeout.ms"] = session_millis
        settings["heartbeat.interval.ms"] = 300
    consumer = Consumer(settings)
    consumer.subscribe([topic])
    while not stopping.is_set():
        record = consumer.poll(0.1)
        if record is not None:
            if record.error():
                raise KafkaException(record.error())
            print(record.value().decode(), flush=True)
    consumer.close()


def transact(bootstrap, topic, group):
    def start(timeout_millis=60000):
        producer = Producer(
            {"bootstrap.servers": bootstrap, "transactional.id": group, "transaction.timeout.ms": timeout_millis}
        )
        producer.init_transactions(30)
        return producer

    def write(producer, value, offset):
        producer.begin_transaction()
        producer.produce(topic, partition=0, value=value)
        producer.send_offsets_to_transaction([TopicPartition(topic, 0, offset)], consumer.consumer_group_metadata(), 30)
        producer.flush()

    def commit_in_vain(producer):
        try:
            producer.commit_transaction(30)
        except KafkaException as refusal:
            print(refusal.args[0].name())

    # This client reads only committed records by default.
    consumer = Consumer({"bootstrap.servers": bootstrap, "group.id": group, "enable.auto.commit": False})
    first = start()
    write(first, "committed", 1)
    first.commit_transaction(30)
    write(first, "aborted", 2)
    first.abort_transaction(30)
    write(first, "zombie", 3)
    second = start()
    write(second, "successor", 4)
    second.commit_transaction(30)
    commit_in_vain(first)

    slow = start(3000)
    write(slow, "slow", 5)
    plain = Producer({"bootstrap.servers": bootstrap})
    plain.produce(topic, partition=0, value="plain")
    plain.flush()
    consumer.assign([TopicPartition(topic, 0, OFFSET_BEGINNING)])
    value = None
    while value != "plain":
        value = consumer.poll().value().decode()
        print(value)
    commit_in_vain(slow)
    consumer.close()


{"transact": transact, "metadata": metadata, "produce": produce, "consume": consume, "member": member}[sys.argv[1]](*sys.argv[2:])
