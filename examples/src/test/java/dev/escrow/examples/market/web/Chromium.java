package dev.escrow.examples.market.web;

import java.io.File;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/**
 * Starts the Chromium that is installed. Both programs are named, so Selenium downloads nothing.
 */
final class Chromium {
  private Chromium() {}

  static ChromeDriver start() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(find("escrow.chromium", "chromium", "chromium-browser", "google-chrome"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if ("root".equals(System.getProperty("user.name"))) {
      options.addArguments("--no-sandbox"); // Chromium will not start as root with its sandbox.
    }
    options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
    File driver = find("escrow.chromedriver", "chromedriver");
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options);
  }

  private static File find(String setting, String... names) {
    String chosen = System.getProperty(setting);
    if (chosen != null) {
      return new File(chosen);
    }
    return Stream.of(names)
        .flatMap(
            name ->
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                    .map(folder -> new File(folder, name)))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    names[0]
                        + " is not on the PATH. Install it, or give its path as -D"
                        + setting));
  }
}
