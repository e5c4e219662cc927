package dev.stagecraft.internal.cli.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.graph.Layout.Point;
import java.awt.geom.Rectangle2D;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class DrawingTest {
    private static final Point BOX = new Point(160, 70);
    private static final List<String> OUTPUTS = List.of("", "", "a", "the-long-name-of-an-output, and-of-another");
    private static final Graph ODD = new Graph(
            "odd",
            List.of(
                    new Graph.Step("end", "kafka", Graph.Kind.SOURCE, "<a>&\"]\0", ""),
                    new Graph.Step("_a_b_", "print", Graph.Kind.SINK, "é %%", "")),
            List.of(new Graph.Link("end", "_a_b_", "", true)));

    @ParameterizedTest
    @EnumSource
    void boxesAndLabelsFitTheDrawingAndCoverNoOtherAndNoBoxLiesUnderALink(Direction direction) {
        Random random = new Random(7);
        for (int round = 0; round < 100; round++) {
            Graph graph = anyGraph(random);
            Layout layout = new Layout(graph, direction, BOX);
            Rectangle2D paper = new Rectangle2D.Double(
                    0, 0, layout.size().x(), layout.size().y());
            List<Rectangle2D> boxes = new ArrayList<>();
            for (Graph.Step step : graph.steps()) {
                Point corner = layout.cornerOf(step.id());
                Rectangle2D box = new Rectangle2D.Double(corner.x(), corner.y(), BOX.x(), BOX.y());
                assertThat(paper.contains(box)).as("%s of %s fits", step, graph).isTrue();
                assertThat(boxes).as("%s", graph).noneMatch(box::intersects);
                boxes.add(box);
            }
            List<Rectangle2D> taken = new ArrayList<>(boxes);
            for (Graph.Link link : graph.links()) {
                if (!link.label().isEmpty()) {
                    Point corner = layout.cornerOfLabel(link);
                    Point size = Layout.sizeOfLabel(link);
                    Rectangle2D label = new Rectangle2D.Double(corner.x(), corner.y(), size.x(), size.y());
                    assertThat(paper.contains(label))
                            .as("%s of %s fits", link, graph)
                            .isTrue();
                    assertThat(taken).as("%s", graph).noneMatch(label::intersects);
                    taken.add(label);
                }
                List<Point> points = layout.pointsOf(link);
                for (int i = 1; i + 1 < points.size(); i += 2) {
                    Point from = points.get(i);
                    Point to = points.get(i + 1);
                    assertThat(boxes)
                            .as("%s", graph)
                            .noneMatch(box -> box.intersectsLine(from.x(), from.y(), to.x(), to.y()));
                }
            }
        }
    }

    private static Graph anyGraph(Random random) {
        List<Graph.Step> steps = new ArrayList<>();
        List<Graph.Link> links = new ArrayList<>();
        int sources = 1 + random.nextInt(3);
        int size = sources + random.nextInt(15);
        for (int i = 0; i < size; i++) {
            String id = "s" + i;
            steps.add(new Graph.Step(id, "any", i < sources ? Graph.Kind.SOURCE : Graph.Kind.STAGE, "", ""));
            if (i >= sources) {
                random.ints(1 + random.nextInt(3), 0, i)
                        .distinct()
                        .forEach(from -> links.add(new Graph.Link(
                                "s" + from, id, OUTPUTS.get(random.nextInt(OUTPUTS.size())), from % 4 == 0)));
            }
        }
        return new Graph("any", steps, links);
    }

    @Test
    void nameWithoutABreakIsWrappedAndLosesNoLetter() {
        String name = "W".repeat(64) + "--join.rows";

        List<String> lines = Lettering.NAME.wrap(name, 200);

        assertThat(String.join("", lines)).isEqualTo(name);
        assertThat(Lettering.NAME.widthOf(lines)).isBetween(150.0, 200.0);
    }

    @Test
    void oddNamesStayTextInSvg() throws Exception {
        Document svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(Svg.file(ODD, Direction.DOWN))));

        assertThat(svg.getDocumentElement().getTextContent()).contains("<a>&\"]\uFFFD");
    }

    @Test
    void oddNamesStayTextInMermaid() {
        assertThat(Mermaid.of(ODD, Direction.DOWN)).isEqualTo("""
                flowchart TD
                  s1(["<b>end</b><br>kafka<br>#60;a#62;#38;#34;#93;#0;"])
                  s2(["<b>#95;a_b#95;</b><br>print<br>é #37;#37;"])
                  s1 -.->|"shuffle"| s2
                """);
    }
}
