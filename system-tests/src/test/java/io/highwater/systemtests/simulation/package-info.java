/**
 * Runs the production replication, session, storage and controller code on one thread, in virtual time and under a seed.
 * Only the network, the disks, the threads and the controllers' Raft log are simulated.
 */
@NullMarked
package io.highwater.systemtests.simulation;

import org.jspecify.annotations.NullMarked;
