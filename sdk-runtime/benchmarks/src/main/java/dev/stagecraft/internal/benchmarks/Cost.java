package dev.stagecraft.internal.benchmarks;

/**
 * What one round took for each record.
 *
 * @param cpu of all the contender's threads, in the unit of the time; 0 where it is not measured
 * @param bytes allocated on the heap; 0 likewise
 * @param brokerCpu of the process that holds the broker; 0 likewise
 */
public record Cost(double time, double cpu, double bytes, double brokerCpu) {
    public static Cost ofTime(double time) {
        return new Cost(time, 0, 0, 0);
    }
}
