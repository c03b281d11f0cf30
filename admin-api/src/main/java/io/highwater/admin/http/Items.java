package io.highwater.admin.http;

import java.util.List;

/** A whole list. */
public record Items<T>(List<T> items) {}
