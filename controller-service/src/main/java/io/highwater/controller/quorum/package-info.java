/** The controllers' Ratis group: its members and their data directories, its transport, its log and its snapshots. */
@NullMarked
package io.highwater.controller.quorum;

import org.jspecify.annotations.NullMarked;
