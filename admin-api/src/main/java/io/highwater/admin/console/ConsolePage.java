package io.highwater.admin.console;

import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

@Controller
final class ConsolePage {
    @GetMapping("/")
    String page() {
        return "forward:/console/index.html";
    }
}
