package io.highwater.systemtests.clients;

import java.util.List;

/** A Kafka client outside the JVM. Text goes in and out as lines, with tabs between fields. */
interface Client {

    /** Every codec that the client has, by Kafka's names. */
    List<String> codecs();

    /** Lines {@code broker ID HOST:PORT} and, for the topic, {@code partition N replicas COUNT isr COUNT}. */
    List<String> metadata(String bootstrap, String topic) throws Exception;

    /** Writes lines of key and value, each with a header {@code codec} that names the codec. */
    void produce(String bootstrap, String topic, int partition, String codec, List<String> lines) throws Exception;

    /** Reads by assignment from the start: lines of offset, key, value and {@code header=value}. */
    List<String> consume(String bootstrap, String topic, int partition, int count) throws Exception;
}
