package dev.escrow.internal.admin;

import dev.escrow.admin.Imported;
import dev.escrow.internal.admin.ExportReader.Wanted;
import dev.escrow.internal.async.Futures;
import dev.escrow.internal.async.Loop;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** One import: it reads the whole file to check it, and then again to store it. */
final class Importer {
  private final Job job;
  private final Loop loop;
  private final Servers servers;
  private final boolean overwrite;
  private final Consumer<Imported> results;

  Importer(Job job, boolean overwrite, Consumer<Imported> results) {
    this.job = job;
    this.loop = job.host().loop();
    this.servers = new Servers(job.host());
    this.overwrite = overwrite;
    this.results = results;
  }

  CompletableFuture<Void> run(Callable<InputStream> file) {
    return pass(file, profile -> Futures.done()).thenCompose(sound -> pass(file, this::store));
  }

  private CompletableFuture<Void> pass(
      Callable<InputStream> file, Function<List<Wanted>, CompletableFuture<?>> action) {
    return loop.work(() -> new ExportReader(file))
        .thenCompose(
            reader ->
                job.repeat(
                        () ->
                            loop.work(() -> readSome(reader))
                                .thenCompose(
                                    some ->
                                        job.each(some, action)
                                            .thenApply(done -> some.size() == Job.WIDTH)))
                    .whenComplete((done, failure) -> reader.close()));
  }

  private static List<List<Wanted>> readSome(ExportReader reader) {
    return Stream.generate(reader::next).takeWhile(it -> !it.isEmpty()).limit(Job.WIDTH).toList();
  }

  /** A profile that is refused keeps its inbox as it is, too. */
  private CompletableFuture<Void> store(List<Wanted> parts) {
    if (parts.isEmpty()) {
      return Futures.done();
    }
    Replacement first = new Replacement(job, servers, parts.get(0), overwrite);
    return first
        .isCalledFor()
        .thenCompose(
            calledFor ->
                calledFor ? first.run().thenCompose(it -> carryOn(it, parts)) : Futures.done());
  }

  private CompletableFuture<Void> carryOn(Imported result, List<Wanted> parts) {
    results.accept(result);
    return result.refused() ? Futures.done() : store(parts.subList(1, parts.size()));
  }
}
