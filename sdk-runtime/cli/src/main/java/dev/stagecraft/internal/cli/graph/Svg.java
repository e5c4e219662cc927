package dev.stagecraft.internal.cli.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.cli.graph.Layout.Point;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Draws a graph as SVG. The console's page shows the same drawing, and writes live figures into it. */
public final class Svg {
    private static final int PADDING = 14;
    private static final int MARK = 14;
    private static final int NARROWEST_BOX = 156;
    private static final int WIDEST_BOX = 250;
    /** With a name of one line. */
    private static final int LOWEST_BOX = 70;

    private static final int WIDEST_NAME = WIDEST_BOX - MARK - 2 * PADDING;

    private final Graph graph;
    private final Direction direction;
    private final Point box;
    private final Layout layout;
    private final XMLStreamWriter xml;

    private Svg(Graph graph, Direction direction, XMLStreamWriter xml) {
        double widest = 0;
        int lines = 1;
        for (Graph.Step step : graph.steps()) {
            List<String> name = linesOfName(step);
            widest = Math.max(
                    widest, Math.max(MARK + Lettering.NAME.widthOf(name), Lettering.SMALL.widthOf(step.type())));
            lines = Math.max(lines, name.size());
        }
        this.graph = graph;
        this.direction = direction;
        this.box = new Point(
                Math.min(WIDEST_BOX, Math.max(NARROWEST_BOX, Math.ceil(widest) + 2 * PADDING)),
                LOWEST_BOX + (lines - 1.0) * Lettering.NAME.lineHeight());
        this.layout = new Layout(graph, direction, box);
        this.xml = xml;
    }

    /** A name is never cut, since two may differ in any one letter. */
    private static List<String> linesOfName(Graph.Step step) {
        return Lettering.NAME.wrap(step.name(), WIDEST_NAME);
    }

    /** A whole file, with its styles. */
    public static String file(Graph graph, Direction direction) {
        return draw(graph, direction, styles()) + "\n";
    }

    /** For a page that loads the {@linkplain #styles styles} itself. */
    public static String bare(Graph graph, Direction direction) {
        return draw(graph, direction, "");
    }

    public static String styles() {
        try (InputStream css = requireNonNull(Svg.class.getResourceAsStream("graph.css"))) {
            return new String(css.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String draw(Graph graph, Direction direction, String styles) {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            new Svg(graph, direction, xml).write(styles);
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text.toString();
    }

    private void write(String styles) throws XMLStreamException {
        Point size = layout.size();
        String width = number(size.x());
        String height = number(size.y());
        open("svg", "class", "graph", "width", width, "height", height, "viewBox", "0 0 " + width + " " + height);
        xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
        xml.writeAttribute("aria-label", "The pipeline " + graph.name());
        if (!styles.isEmpty()) {
            element("style", styles);
            element("rect", "", "class", "paper", "width", width, "height", height, "rx", "10");
        }
        for (Graph.Link link : graph.links()) {
            write(link);
        }
        for (Graph.Link link : graph.links()) {
            writeLabel(link);
        }
        for (Graph.Step step : graph.steps()) {
            write(step);
        }
        xml.writeEndElement();
    }

    private void write(Graph.Link link) throws XMLStreamException {
        List<Point> points = layout.pointsOf(link);
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < points.size(); i += 2) {
            Point from = points.get(i);
            Point to = i + 2 == points.size() ? onwards(points.get(i + 1), -7) : points.get(i + 1);
            double half = (direction == Direction.RIGHT ? to.x() - from.x() : to.y() - from.y()) * 0.6;
            path.append(i == 0 ? "M" : "L").append(text(from));
            path.append("C").append(String.join(" ", text(onwards(from, half)), text(onwards(to, -half)), text(to)));
        }
        String head = direction == Direction.RIGHT ? "l-8 -4v8z" : "l-4 -8h8z";
        open("g", "class", link.shuffled() ? "link shuffled" : "link", "data-from", link.from(), "data-to", link.to());
        element("path", "", "class", "line", "d", path.toString());
        element("path", "", "class", "head", "d", "M" + text(points.get(points.size() - 1)) + head);
        xml.writeEndElement();
    }

    private void writeLabel(Graph.Link link) throws XMLStreamException {
        if (!link.label().isEmpty()) {
            Point size = Layout.sizeOfLabel(link);
            open("g", "class", "label", "transform", "translate(" + text(layout.cornerOfLabel(link)) + ")");
            element("rect", "", "width", number(size.x()), "height", number(size.y()), "rx", "9");
            writeLines("outputs", Layout.linesOfLabel(link), new Point(size.x() / 2, 13), Lettering.SMALL);
            xml.writeEndElement();
        }
    }

    private void write(Graph.Step step) throws XMLStreamException {
        String kind = step.kind().name().toLowerCase(Locale.ROOT);
        String corner = text(layout.cornerOf(step.id()));
        open("g", "class", "step " + kind, "data-step", step.id(), "transform", "translate(" + corner + ")");
        element("title", (step.name() + ": " + step.type() + " " + step.subject()).strip());
        element("rect", "", "class", "box", "width", number(box.x()), "height", number(box.y()), "rx", "9");
        element("circle", "", "class", "mark", "cx", number(PADDING + 4), "cy", "18.5", "r", "3.5");
        writeLines("id", linesOfName(step), new Point(PADDING + MARK, 23), Lettering.NAME);
        writeLine("type", step.type(), box.y() - 30);
        writeLine("detail", step.subject(), box.y() - 13);
        xml.writeEndElement();
    }

    private void writeLine(String style, String text, double y) throws XMLStreamException {
        writeLines(
                style,
                List.of(Lettering.SMALL.shorten(text, box.x() - 2 * PADDING)),
                new Point(PADDING, y),
                Lettering.SMALL);
    }

    private void writeLines(String style, List<String> lines, Point start, Lettering lettering)
            throws XMLStreamException {
        open("text", "class", style);
        for (int i = 0; i < lines.size(); i++) {
            element("tspan", lines.get(i), "x", number(start.x()), "y", number(start.y() + i * lettering.lineHeight()));
        }
        xml.writeEndElement();
    }

    private void open(String name, String... attributes) throws XMLStreamException {
        xml.writeStartElement(name);
        for (int i = 0; i < attributes.length; i += 2) {
            xml.writeAttribute(attributes[i], legal(attributes[i + 1]));
        }
    }

    private void element(String name, String content, String... attributes) throws XMLStreamException {
        open(name, attributes);
        xml.writeCharacters(legal(content));
        xml.writeEndElement();
    }

    /** XML has no way to write these, even escaped. */
    private static String legal(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}&&[^\n]]", "\uFFFD");
    }

    private Point onwards(Point point, double distance) {
        return direction == Direction.RIGHT
                ? new Point(point.x() + distance, point.y())
                : new Point(point.x(), point.y() + distance);
    }

    private static String text(Point point) {
        return number(point.x()) + " " + number(point.y());
    }

    private static String number(double value) {
        return Long.toString(Math.round(value));
    }
}
