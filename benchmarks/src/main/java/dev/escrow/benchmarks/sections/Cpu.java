package dev.escrow.benchmarks.sections;

import static java.util.Objects.requireNonNull;

import dev.escrow.benchmarks.cpu.CpuTime;
import dev.escrow.benchmarks.cpu.ProfileBenchmark;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Table;
import java.util.List;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** CPU time and allocation, by JMH. */
public final class Cpu {
  private record Cost(double micros, double bytes) {}

  private Cpu() {}

  public static void run() throws RunnerException {
    Table calls =
        Table.start(
            "CPU of `get` and of a one-field `update`, at 128 KB",
            "call",
            "shape",
            "µs",
            "bytes allocated",
            "one encoding, µs",
            "encodings");
    for (String shape : List.of("list", "map", "beans")) {
      double encoding = measure("encode", shape, 128).micros;

      for (String call : shape.equals("map") ? List.of("update") : List.of("get", "update")) {
        Cost cost = measure(call, shape, 128);

        calls.row(
            call, shape, cost.micros, Math.round(cost.bytes), encoding, cost.micros / encoding);
      }
    }
    Table trades =
        Table.start(
            "CPU of a trade",
            "size",
            "shape",
            "µs",
            "KB allocated",
            "Jackson's encode and decode of both, µs",
            "ratio");
    trade(trades, "list", 1);
    trade(trades, "list", 16);
    for (Shape<?> shape : Shape.all()) {
      trade(trades, shape.name(), 128);
    }
    trade(trades, "list", 1280);
  }

  private static void trade(Table table, String shape, int kilobytes) throws RunnerException {
    Cost trade = measure("trade", shape, kilobytes);
    double codec = 2 * measure("encodeAndDecode", shape, kilobytes).micros;
    table.row(
        Table.text(kilobytes) + " KB",
        shape,
        trade.micros,
        trade.bytes / Shape.KB,
        codec,
        trade.micros / codec);
  }

  private static Cost measure(String method, String shape, int kilobytes) throws RunnerException {
    RunResult result =
        new Runner(
                new OptionsBuilder()
                    .include(Pattern.quote(ProfileBenchmark.class.getName() + "." + method) + "$")
                    .param("shape", shape)
                    .param("kilobytes", String.valueOf(kilobytes))
                    .mode(Mode.AverageTime)
                    .forks(1)
                    // A trade runs far more code, which takes longer to compile.
                    .warmupIterations(method.equals("trade") ? 16 : 4)
                    .warmupTime(TimeValue.milliseconds(250))
                    .measurementIterations(3)
                    .measurementTime(TimeValue.milliseconds(250))
                    .addProfiler(CpuTime.class)
                    .addProfiler(GCProfiler.class)
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .runSingle();
    return new Cost(score(result, CpuTime.LABEL) / 1000, score(result, "gc.alloc.rate.norm"));
  }

  private static double score(RunResult result, String label) {
    return requireNonNull(result.getSecondaryResults().get(label), label).getScore();
  }
}
