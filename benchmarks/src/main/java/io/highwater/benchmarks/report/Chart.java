package io.highwater.benchmarks.report;

import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** Bars that grow from 1x on a logarithmic axis, as SVG that follows the reader's light or dark theme. */
record Chart(String title, List<Bar> bars) {
    private static final int WIDTH = 900;
    private static final int AXIS_LEFT = 400;
    private static final int AXIS_RIGHT = 770;
    private static final int TOP = 60;
    private static final int ROW = 20;

    /** In powers of two. A bar beyond that is cut off, so that one outlier does not flatten all others. */
    private static final int FURTHEST = 4;

    /** It brings its own background, because a page's theme need not be the one that the browser reports. */
    private static final String STYLE = """
            <style>
            text { font: 12px sans-serif; fill: #1f2328 }
            .title { font-size: 14px; font-weight: bold }
            .back { fill: #ffffff } .grid { stroke: #d1d9e0 } .mark { stroke: #1f2328 }
            .good { fill: #4493f8 } .bad { fill: #e16f24 }
            @media (prefers-color-scheme: dark) {
              text { fill: #f0f6fc } .back { fill: #0d1117 } .grid { stroke: #3d444d } .mark { stroke: #f0f6fc }
            }
            </style>
            """;

    /** @param shortfall a word for what is wrong, which also colours the bar; empty if nothing is */
    record Bar(String label, double advantage, OptionalDouble target, String shortfall) {}

    String toSvg() {
        int bottom = TOP + ROW * bars.size();
        StringBuilder svg = new StringBuilder(format(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%1$d\" height=\"%2$d\" viewBox=\"0 0 %1$d %2$d\">\n",
                WIDTH, bottom + 12));
        svg.append(STYLE).append(format("<rect class=\"back\" width=\"%d\" height=\"%d\"/>\n", WIDTH, bottom + 12));
        svg.append(format("<text class=\"title\" x=\"12\" y=\"24\">%s</text>\n", escape(title)));
        for (int power = lowestPower(); power <= highestPower(); power++) {
            double value = Math.pow(2, power);
            svg.append(line(power == 0 ? "mark" : "grid", x(value), TOP - 4, bottom, 1));
            svg.append(text(x(value), TOP - 10, "middle", Figures.format(value) + "x"));
        }
        for (int i = 0; i < bars.size(); i++) {
            svg.append(draw(bars.get(i), TOP + ROW * i));
        }
        return svg.append("</svg>\n").toString();
    }

    private String draw(Bar bar, int top) {
        double end = x(bar.advantage());
        String value = Double.isFinite(bar.advantage()) ? Figures.format(bar.advantage()) + "x" : "∞";
        return text(AXIS_LEFT - 12, top + 14, "end", bar.label())
                + format(
                        "<rect class=\"%s\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"12\"/>\n",
                        bar.shortfall().isEmpty() ? "good" : "bad", Math.min(end, x(1)), top + 4, Math.abs(end - x(1)))
                + (bar.target().isPresent() ? line("mark", x(bar.target().getAsDouble()), top + 1, top + 19, 3) : "")
                + text(AXIS_RIGHT + 16, top + 14, "start", (value + " " + bar.shortfall()).strip());
    }

    private double x(double advantage) {
        int lowest = lowestPower();
        return AXIS_LEFT + (AXIS_RIGHT - AXIS_LEFT) * (power(advantage) - lowest) / (highestPower() - lowest);
    }

    private int lowestPower() {
        return (int) Math.floor(
                bars.stream().mapToDouble(bar -> power(bar.advantage())).reduce(-1, Math::min));
    }

    private int highestPower() {
        return (int) Math.ceil(bars.stream()
                .mapToDouble(bar -> power(Math.max(bar.advantage(), bar.target().orElse(1))))
                .reduce(1, Math::max));
    }

    private static double power(double advantage) {
        return Math.max(-FURTHEST, Math.min(FURTHEST, Math.log(advantage) / Math.log(2)));
    }

    private static String line(String style, double x, int top, int bottom, int width) {
        return format(
                "<line class=\"%s\" x1=\"%.1f\" x2=\"%.1f\" y1=\"%d\" y2=\"%d\" stroke-width=\"%d\"/>\n",
                style, x, x, top, bottom, width);
    }

    private static String text(double x, int y, String anchor, String words) {
        return format("<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, escape(words));
    }

    private static String escape(String words) {
        return words.replace("&", "&amp;").replace("<", "&lt;");
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
