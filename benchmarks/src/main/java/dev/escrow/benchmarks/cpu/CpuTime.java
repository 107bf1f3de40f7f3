package dev.escrow.benchmarks.cpu;

import dev.escrow.benchmarks.rig.Clocks;
import java.util.List;
import java.util.function.LongSupplier;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** Adds CPU time per call to JMH's results. Other work on the machine disturbs it far less. */
public final class CpuTime implements InternalProfiler {
  /** The name of the result, which is in nanoseconds. */
  public static final String LABEL = "cpu";

  private LongSupplier used = () -> 0;

  @Override
  public String getDescription() {
    return "CPU time of Java threads per call";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    used = Clocks.cpuStopwatch();
  }

  @Override
  public List<ScalarResult> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    double each = used.getAsLong() / (double) result.getMetadata().getAllOps();
    return List.of(new ScalarResult(LABEL, each, "ns/op", AggregationPolicy.AVG));
  }
}
