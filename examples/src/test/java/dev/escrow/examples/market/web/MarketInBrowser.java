package dev.escrow.examples.market.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.escrow.examples.backend.Backend;
import dev.escrow.examples.backend.Sandbox;
import dev.escrow.examples.market.Market;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;

/** The page in Chromium, on a local DynamoDB server. Only {@code -Pbrowser} runs it. */
@Timeout(300)
class MarketInBrowser {
  private static final String MARKUP = "<img src=x onerror=\"document.title='x'\"><b>hi</b>";

  private static ChromeDriver browser;
  private static Backend backend;

  private final Market market = new Market(new Sandbox(backend.storage()));
  private final MarketSite site = new MarketSite(market, 0);

  @BeforeAll
  static void start() {
    LocalDynamoDb server = LocalDynamoDb.dynalite();
    Backend table = Backend.dynamoDb(Backend.localClient(server.endpoint()), Backend.TABLE, true);
    backend =
        new Backend(
            table.name(),
            table.storage(),
            () -> {
              table.close();
              server.close();
            });
    browser = Chromium.start();
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.quit();
    }
    if (backend != null) {
      backend.close();
    }
  }

  @BeforeEach
  void open() {
    resize(1360, 960);
    browser.get(site.address().toString());
    sees("#total-coins", "1,000");
  }

  @AfterEach
  void close() {
    browser.get("about:blank");
    List<?> complaints = browser.manage().logs().get("browser").getAll();
    site.close();
    market.close();
    assertThat(complaints).isEmpty();
  }

  @Test
  void aTradeByKeyboardShowsItsCalls() {
    new Actions(browser)
        .sendKeys(Keys.TAB, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.TAB, Keys.ENTER)
        .perform();

    sees(".player[data-key=carol]", "150", "oak shield");
    sees(".player[data-key=bob] .coins", "150");
    sees(
        ".trace",
        "Committed",
        "carol buys bob's oak shield for 30",
        "3 WU",
        "prepare",
        "decide",
        "settle");
    assertThat(browser.switchTo().activeElement().getText()).isEqualTo("Buy again");
  }

  @Test
  void aDoubleClickPaysOnce() {
    new Actions(browser).doubleClick(find(".offer button")).perform();
    sees("#feed", "Duplicate", "Committed");
    new Actions(browser).doubleClick(find("[value=deposit]")).perform();

    sees(".trace", "Duplicate", "alice deposits 10 coins");
    sees("#guild-coins", "10");
    sees(".player[data-key=alice]", "210", "oak shield");
  }

  @Test
  void aCrashAfterTheDecisionIsRecovered() throws IOException {
    find("#sabotage [value=KILL_AFTER_DECISION]").click();
    sees("#toast", "Armed");
    find(".offer button").click();

    sees("#feed", "sent, then killed", "west takes over from east");
    screenshot("dead");
    sees("#feed", "the trade stands", "draft kept", "Recovered alice, bob, carol.");
    sees(".player[data-key=alice]", "west", "220", "oak shield");
    sees(".machine[data-key=east]", "up, 0 players");
    await().until(() -> find("#toast").getText().isEmpty());
    screenshot("recovered");
  }

  @Test
  void markupStaysText() {
    find("#sell [name=note]").sendKeys(MARKUP, Keys.ENTER);
    find("#mail [name=note]").sendKeys(MARKUP, Keys.ENTER);

    sees("#offers", MARKUP);
    sees(".player[data-key=bob]", "From alice: " + MARKUP);
    assertThat(browser.findElements(By.cssSelector("main img, .note b, .letter b"))).isEmpty();
    assertThat(browser.getTitle()).isEqualTo("Escrow market");
  }

  @Test
  void botsTradeAtPhoneWidthWithNothingCutOff() throws IOException {
    resize(360, 2500);
    find("#bots").click();

    sees(".trace:nth-child(4)", "WU");
    WebElement page = find("html");
    assertThat(page.getDomProperty("scrollWidth")).isEqualTo(page.getDomProperty("clientWidth"));
    screenshot("phone");
  }

  /** Waits for the texts, and checks all the while that the totals stand still. */
  private void sees(String selector, String... texts) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .ignoreException(StaleElementReferenceException.class)
        .failFast(
            () ->
                assertThat(find("#totals").getText())
                    .containsPattern("^(1,000 coins\\s+12 items|–)")
                    .doesNotContain("wrong"))
        .untilAsserted(
            () ->
                assertThat(browser.findElements(By.cssSelector(selector)))
                    .first()
                    .extracting(WebElement::getText)
                    .asString()
                    .contains(texts));
  }

  private static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static void resize(int width, int height) {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  private static void screenshot(String name) throws IOException {
    Path folder = Files.createDirectories(Path.of("target", "screenshots"));
    Files.write(folder.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
  }
}
