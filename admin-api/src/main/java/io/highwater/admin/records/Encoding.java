package io.highwater.admin.records;

import io.highwater.admin.http.BadRequest;
import io.highwater.admin.http.JsonText;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.util.RawValue;

/** How a record's bytes appear in JSON. Neither direction ever replaces a character. Null is null in all of them. */
enum Encoding {
    TEXT,
    JSON,
    BASE64;

    /** The bytes have no form in this encoding. */
    static final class Unfit extends Exception {
        private static final long serialVersionUID = 1L;

        Unfit(String what, @Nullable Throwable cause) {
            super(what, cause);
        }
    }

    static Encoding named(String parameter, String name) {
        return Stream.of(values())
                .filter(encoding -> encoding.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> BadRequest.of(
                        parameter + " must be text, json or base64, not " + BadRequest.quote(name) + "."));
    }

    /** @param field where the value stands in the request, for the refusal */
    byte @Nullable [] toBytes(String field, @Nullable JsonText value) {
        if (value == null || value.kind() == JsonText.Kind.NULL) {
            return null;
        }
        boolean string = value.kind() == JsonText.Kind.STRING;
        if (this == JSON) {
            return utf8(field, string ? JsonMapper.shared().writeValueAsString(value.text()) : value.text());
        }
        if (!string) {
            throw BadRequest.of(field + " must be a string or null. To store JSON, add ?encoding=json for values and"
                    + " ?keyEncoding=json for keys.");
        }
        try {
            return this == TEXT
                    ? utf8(field, value.text())
                    : Base64.getDecoder().decode(value.text());
        } catch (IllegalArgumentException e) {
            throw BadRequest.of(
                    field + " is not base64 (" + e.getMessage() + "). Use the standard alphabet, on one line.");
        }
    }

    static byte[] utf8(String field, String text) {
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw BadRequest.of(
                    field + " has half of a surrogate pair, which is not text. Send bytes with ?encoding=base64.");
        }
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** What Jackson writes as these bytes' JSON form. */
    @Nullable
    Object fromBytes(byte @Nullable [] bytes) throws Unfit {
        if (bytes == null) {
            return null;
        }
        return switch (this) {
            case TEXT -> text(bytes);
            case JSON -> json(text(bytes));
            case BASE64 -> Base64.getEncoder().encodeToString(bytes);
        };
    }

    private static String text(byte[] bytes) throws Unfit {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new Unfit("UTF-8 text", e);
        }
    }

    /** The text goes into the answer as it is, so it must be exactly one JSON value. */
    private static RawValue json(String text) throws Unfit {
        try (JsonParser parser = JsonMapper.shared().createParser(text)) {
            if (parser.nextToken() == null || parser.skipChildren().nextToken() != null) {
                throw new Unfit("JSON", null);
            }
            return new RawValue(text);
        } catch (JacksonException e) {
            throw new Unfit("JSON", e);
        }
    }
}
