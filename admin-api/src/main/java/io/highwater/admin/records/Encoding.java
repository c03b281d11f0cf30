package io.highwater.admin.records;

import io.highwater.admin.http.BadRequest;
import io.highwater.admin.http.JsonText;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FastByteArrayOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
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
            return string ? quoted(value.utf8()) : value.utf8();
        }
        if (!string) {
            throw BadRequest.of(field + " must be a string or null. To store JSON, add ?encoding=json for values and"
                    + " ?keyEncoding=json for keys.");
        }
        try {
            return this == TEXT ? value.utf8() : Base64.getDecoder().decode(value.utf8());
        } catch (IllegalArgumentException e) {
            throw BadRequest.of(
                    field + " is not base64 (" + e.getMessage() + "). Use the standard alphabet, on one line.");
        }
    }

    private static byte[] quoted(byte[] utf8) {
        FastByteArrayOutputStream bytes = new FastByteArrayOutputStream(utf8.length + 2);
        try (JsonGenerator json = JsonMapper.shared().createGenerator(bytes)) {
            json.writeUTF8String(utf8, 0, utf8.length);
        }
        return bytes.toByteArrayUnsafe();
    }

    /** What Jackson writes as these bytes' JSON form. */
    @Nullable
    Object fromBytes(@Nullable ByteBuffer bytes) throws Unfit {
        if (bytes == null) {
            return null;
        }
        return switch (this) {
            case TEXT -> ShownBytes.asText(bytes);
            case JSON -> json(text(bytes));
            case BASE64 -> ShownBytes.asBase64(bytes);
        };
    }

    private static String text(ByteBuffer bytes) throws Unfit {
        try {
            return StandardCharsets.UTF_8.newDecoder().decode(bytes.duplicate()).toString();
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
