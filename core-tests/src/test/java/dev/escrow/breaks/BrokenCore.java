package dev.escrow.breaks;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * A second copy of the project's classes, in which one break's come first. The libraries stay those
 * of the parent loader, so they are loaded and warmed up only once.
 */
final class BrokenCore extends URLClassLoader {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  private BrokenCore(List<URL> path) {
    super(path.toArray(URL[]::new), BrokenCore.class.getClassLoader());
  }

  /** Compiles only the sources that the break changes, into an empty folder. */
  static BrokenCore compile(Break broken, Path folder) throws IOException {
    List<Path> sources = new ArrayList<>();
    for (Map.Entry<Path, String> edited : broken.editedSources().entrySet()) {
      sources.add(
          Files.writeString(folder.resolve(edited.getKey().getFileName()), edited.getValue()));
    }
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    StringWriter errors = new StringWriter();
    List<String> options =
        List.of("-proc:none", "-parameters", "-cp", CLASS_PATH, "-d", folder.toString());
    try (StandardJavaFileManager files =
        javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      if (!javac
          .getTask(errors, files, null, options, null, files.getJavaFileObjectsFromPaths(sources))
          .call()) {
        throw new IllegalStateException("it does not compile: " + errors);
      }
    }
    List<URL> path = new ArrayList<>(List.of(folder.toUri().toURL()));
    for (String entry : CLASS_PATH.split(File.pathSeparator, -1)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    return new BrokenCore(path);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("dev.escrow.")) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }
}
