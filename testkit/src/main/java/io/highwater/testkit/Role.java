package io.highwater.testkit;

import java.util.Locale;

/** The three services. */
public enum Role {
    CONTROLLER("controller-service"),
    BROKER("broker-service"),
    ADMIN("admin-api");

    private final String module;

    Role(String module) {
        this.module = module;
    }

    String module() {
        return module;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
