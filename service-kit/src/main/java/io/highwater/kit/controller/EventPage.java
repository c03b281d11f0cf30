package io.highwater.kit.controller;

import java.util.List;

/** Events, newest first. For the next page, ask for those before the last one's id. */
public record EventPage(List<Event> items) {}
