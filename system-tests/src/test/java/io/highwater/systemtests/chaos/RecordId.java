package io.highwater.systemtests.chaos;

/** The {@code number}th record that a producer sent. */
record RecordId(int producer, int number) {
    /** Stands for bytes that no producer made. */
    static final RecordId FOREIGN = new RecordId(-1, -1);

    @Override
    public String toString() {
        return equals(FOREIGN) ? "a record with foreign content" : "record " + number + " of producer " + producer;
    }
}
