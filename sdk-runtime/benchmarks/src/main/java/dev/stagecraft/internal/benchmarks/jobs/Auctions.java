package dev.stagecraft.internal.benchmarks.jobs;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.formats.values.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.beam.sdk.nexmark.NexmarkConfiguration;
import org.apache.beam.sdk.nexmark.model.Auction;
import org.apache.beam.sdk.nexmark.model.Bid;
import org.apache.beam.sdk.nexmark.model.Event;
import org.apache.beam.sdk.nexmark.model.Person;
import org.apache.beam.sdk.nexmark.sources.generator.Generator;
import org.apache.beam.sdk.nexmark.sources.generator.GeneratorConfig;

/** The people, auctions and bids of Beam's Nexmark generator, as JSON. */
final class Auctions {
    static final List<String> TOPICS = List.of("person", "auction", "bid");

    private static final long START = Instant.parse("2026-03-02T09:00:00Z").toEpochMilli();

    private final Generator generator;

    Auctions() {
        NexmarkConfiguration settings = NexmarkConfiguration.DEFAULT.copy();
        settings.numEventGenerators = 1;
        // No two events then share a millisecond, so the last bid is the same for all.
        settings.firstEventRate = 1000;
        settings.nextEventRate = 1000;
        this.generator = new Generator(new GeneratorConfig(settings, START, 0, Integer.MAX_VALUE, 0));
    }

    /** Of the next so many events, those of some topics. */
    List<Job.Input> next(int count, List<String> topics) {
        return Stream.generate(() -> generator.nextEvent().event)
                .limit(count)
                .filter(event ->
                        topics.contains(event.bid != null ? "bid" : event.newAuction != null ? "auction" : "person"))
                .map(Auctions::inputOf)
                .toList();
    }

    private static Job.Input inputOf(Event event) {
        Bid bid = event.bid;
        if (bid != null) {
            return input(
                    "bid",
                    Map.of(
                            "auction",
                            bid.auction,
                            "bidder",
                            bid.bidder,
                            "price",
                            bid.price,
                            "dateTime",
                            bid.dateTime.getMillis(),
                            "extra",
                            bid.extra));
        }
        Auction auction = event.newAuction;
        if (auction != null) {
            return input(
                    "auction",
                    Map.of(
                            "id",
                            auction.id,
                            "itemName",
                            auction.itemName,
                            "description",
                            auction.description,
                            "initialBid",
                            auction.initialBid,
                            "reserve",
                            auction.reserve,
                            "dateTime",
                            auction.dateTime.getMillis(),
                            "expires",
                            auction.expires.getMillis(),
                            "seller",
                            auction.seller,
                            "category",
                            auction.category,
                            "extra",
                            auction.extra));
        }
        Person person = requireNonNull(event.newPerson);
        return input(
                "person",
                Map.of(
                        "id",
                        person.id,
                        "name",
                        person.name,
                        "emailAddress",
                        person.emailAddress,
                        "creditCard",
                        person.creditCard,
                        "city",
                        person.city,
                        "state",
                        person.state,
                        "dateTime",
                        person.dateTime.getMillis(),
                        "extra",
                        person.extra));
    }

    private static Job.Input input(String topic, Map<String, Object> fields) {
        return Job.Input.of(topic, null, Json.write(new TreeMap<>(fields)));
    }
}
