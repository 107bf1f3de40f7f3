package dev.escrow.cli;

import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "export", description = "Writes a profile, an owner or a store as JSON.")
final class Export extends Subcommand {
  @Mixin private final Subject subject = new Subject();

  @Option(names = "--all", description = "Instead of KEY: every profile of STORE.")
  private boolean all;

  @Option(names = "--output", paramLabel = "FILE", description = "Default: standard output.")
  private @Nullable Path output;

  @Override
  Exit run() throws IOException {
    long found = output == null ? write(new FileOutputStream(FileDescriptor.out)) : writeTo(output);
    return found == 0 ? notFound("saved data of " + subject) : Exit.DONE;
  }

  /** A file appears whole or not at all, and only its owner may read it. */
  private long writeTo(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      return write(Files.newOutputStream(file));
    }
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    Path partial = Files.createTempFile(requireNonNull(target.getParent()), ".escrow", ".partial");
    partial.toFile().deleteOnExit();
    long found = write(Files.newOutputStream(partial));
    if (found > 0) {
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    }
    return found;
  }

  private long write(OutputStream out) throws IOException {
    try (out) {
      if (all) {
        if (subject.store == null || subject.key != null || subject.owner != null) {
          throw new IllegalArgumentException("--all takes a STORE, and no KEY or --owner");
        }
        return admin().exportStore(subject.store, out).join();
      }
      ProfileId profile = subject.profile();
      return profile != null
          ? admin().export(profile, out).join()
          : admin().exportOwner(subject.owner(), out).join();
    }
  }
}
