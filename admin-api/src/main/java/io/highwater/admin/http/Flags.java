package io.highwater.admin.http;

import org.springframework.beans.propertyeditors.CustomBooleanEditor;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.InitBinder;

/**
 * Reads a query parameter that is true or false. A bare {@code ?internal} looks like a yes, so it must not pass for no
 * filter. A converter cannot refuse it: Spring would fall back on its own editor, which takes it.
 */
@ControllerAdvice
final class Flags {
    @InitBinder
    void onlyTrueOrFalse(WebDataBinder binder) {
        binder.registerCustomEditor(Boolean.class, new CustomBooleanEditor("true", "false", false));
        binder.registerCustomEditor(boolean.class, new CustomBooleanEditor("true", "false", false));
    }
}
