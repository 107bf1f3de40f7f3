package dev.escrow.examples.market.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.escrow.examples.backend.Backend;
import dev.escrow.examples.backend.Sandbox;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.market.Market;
import dev.escrow.examples.market.Sabotage;
import dev.escrow.examples.market.Scenario;
import dev.escrow.storage.Storage;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.Point;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;

/** The page in Chromium, on a local DynamoDB server. Only {@code -Pbrowser} runs it. */
@Timeout(300)
class MarketInBrowser {
  private static final String MARKUP = "<img src=x onerror=\"document.title='x'\"><b>hi</b>";

  /** Notes each state of the banner, so that even a flash of red between two looks is caught. */
  private static final String WATCH_BANNER =
      """
      const totals = document.getElementById('totals')
      window.banners = new Set()
      new MutationObserver(() => {
        const figures = [...totals.querySelectorAll('.total')].map((total) => total.textContent)
        banners.add([...figures, totals.dataset.mood === 'bad' ? 'red' : 'not red'].join(', '))
      }).observe(totals, { attributes: true, childList: true, subtree: true })
      """;

  private static ChromeDriver browser;
  private static Backend backend;

  private final Storage storage = new Sandbox(backend.storage());
  private final Market market = new Market(storage);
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
    watchBanner();
  }

  @AfterEach
  void close() {
    Object banners = browser.executeScript("return [...banners]");
    browser.get("about:blank");
    List<?> complaints = browser.manage().logs().get("browser").getAll();
    site.close();
    market.close();
    assertThat(banners).isEqualTo(List.of("1,000 coins, 12 items, not red"));
    assertThat(complaints).isEmpty();
  }

  @Test
  void aTradeByKeyboardShowsItsCalls() {
    new Actions(browser)
        .sendKeys(Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT)
        .keyDown(Keys.SHIFT)
        .sendKeys(Keys.TAB, Keys.TAB, Keys.TAB)
        .keyUp(Keys.SHIFT)
        .sendKeys(Keys.ENTER)
        .perform();

    sees(".player[data-key=carol]", "150", "oak shield");
    sees(".player[data-key=bob] .coins", "150");
    sees(
        ".trace",
        "Committed",
        "carol buys bob's oak shield for 30",
        "5 WU",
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
  void enterTwiceActsOnce() {
    twice("[value=deposit]");
    sees(".trace", "Duplicate", "alice deposits 10 coins");
    find("#mail [value='iron sword']").click();
    twice("#mail button");
    sees(".trace", "Duplicate", "alice mails 5 coins, iron sword to bob");
    twice("#move");

    sees("#toast", "alice is already on west.");
    sees(".player[data-key=alice]", "west", "235");
    find("[value=deposit]").click();
    sees("#guild-coins", "20");
  }

  @Test
  void aReloadKeepsThePlayer() {
    find(".player[data-key=erin] input").click();
    browser.navigate().refresh();
    watchBanner();

    sees("#act-title", "Erin");
    assertThat(find(".player[data-key=erin] input").isSelected()).isTrue();
  }

  @Test
  void offersKeepTheirPlaceUnderTheFocusAndThePointer() {
    WebElement ring = find(".offer:nth-child(2) button");
    WebElement bow = find(".offer:nth-child(3) button");
    browser.executeScript("arguments[0].focus()", ring);
    new Actions(browser).moveToElement(bow).perform();
    List<Point> places = List.of(ring.getLocation(), bow.getLocation());

    market.mail("1", "bob", "alice", Goods.of(0, "oak shield"), "x ".repeat(40)).join();
    market.deposit("1", "carol", Goods.of(0, "ruby ring")).join();
    market.deposit("1", "dave", Goods.of(0, "yew bow")).join();
    market.offer("erin", "gold crown", 1, "x ".repeat(40)).join();
    market.offer("erin", "blue potion", 1, "").join();
    sees("#offers", "gold crown", "blue potion");

    assertThat(List.of(ring.getLocation(), bow.getLocation())).isEqualTo(places);
    assertThat(browser.switchTo().activeElement()).isEqualTo(ring);
    assertThat(List.of(ring.getText(), bow.getText())).containsOnly("Gone");
    find("h1").click();
    await().until(() -> browser.findElements(By.className("offer")).size() == 2);
  }

  @ParameterizedTest
  @MethodSource("dev.escrow.examples.market.Scenario#sabotaged")
  void aSabotagedTradeEndsInASentenceInView(Scenario scenario, Sabotage sabotage)
      throws IOException {
    resize(360, 640);
    scenario.prepare(market, storage);
    press("#sabotage [value=" + sabotage + "]");
    sees("#toast", "Armed");
    press("#mail [value=dave]");
    press(
        switch (scenario) {
          case SALE -> ".offer button";
          case REMOTE_SALE -> ".offer:nth-child(3) button";
          case DEPOSIT -> "[value=deposit]";
          case MAIL, MAIL_BESIDE_WAITING_MAIL -> "#mail button";
        });

    sees("#toast", "alice", Scenario.sentence(sabotage));
    assertThat(
            browser.executeScript(
                "const { top, bottom } = toast.getBoundingClientRect(); return top > 0 && bottom < innerHeight"))
        .isEqualTo(true);
    sees(".player[data-key=alice] .coins", String.valueOf(scenario.coinsAfter(sabotage)));
    if (scenario == Scenario.MAIL_BESIDE_WAITING_MAIL) {
      sees(".player[data-key=dave] .inbox", "Unopened mail", "iron sword");
    }
    screenshot("phone-result");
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
    sees("#toast", "the trade stands");
    screenshot("recovered");
  }

  @Test
  void aRemoteSaleAnExploitAndARestoreAreInTheHistory() throws IOException {
    resize(1360, 1130);
    find("#exploit").click();
    sees("#reading", "1 fake gem");
    find("#restore").click();
    sees("#toast", "the exploit is undone");
    sees(".movement", "Restored", "− fake gem 1");
    find("#exploit").click();
    sees(".player[data-key=alice]", "fake gem 2");
    find("#mail [value='fake gem 2']").click();
    find("#mail button").click();
    sees(".player[data-key=bob]", "fake gem 2");
    find("#restore").click();
    sees("#toast", "Could not replay giving fake gem 2 to bob");
    find(".offer:nth-child(3) button").click();

    sees(".movement", "Bought from dave", "+ yew bow", "− 60 coins");
    sees(".player[data-key=alice]", "east", "yew bow");
    sees(".player[data-key=dave]", "west", "150");
    sees(".trace", "by west");
    assertThat(find("#feed").getText()).doesNotContain("take over");
    browser.executeScript("toast.click()");
    screenshot("market");
    resize(360, 2900);
    screenshot("phone-history");
    press(".player[data-key=dave] input");
    sees(".movement", "Sold to alice");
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
  void botsTradeInSlowMotionAtPhoneWidthWithNothingCutOff() throws IOException {
    resize(360, 2500);
    find("#slow").click();
    find("#bots").click();
    press("#mail [value=dave]");
    press("#mail button");

    sees(".player[data-key=dave]", "From ");
    press("#exploit");
    sees("#reading", "1 fake gem");
    press("#restore");
    sees("#toast", "Restore alice");
    sees(".trace:nth-child(6)", "WU");
    WebElement page = find("html");
    assertThat(Integer.valueOf(page.getDomProperty("scrollWidth")))
        .isLessThanOrEqualTo(Integer.valueOf(page.getDomProperty("clientWidth")));
    screenshot("phone");
  }

  private void watchBanner() {
    sees("#total-coins", "1,000");
    browser.executeScript(WATCH_BANNER);
    await().until(() -> browser.executeScript("return banners.size > 0").equals(true));
  }

  private static void twice(String selector) {
    find(selector).sendKeys(Keys.ENTER, Keys.ENTER);
  }

  /** Centres the control first, clear of the banner that covers the top of the window. */
  private static void press(String selector) {
    WebElement control = find(selector);
    browser.executeScript(
        "arguments[0].closest('select, button, label').scrollIntoView({ block: 'center' })",
        control);
    control.click();
  }

  private void sees(String selector, String... texts) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .ignoreException(StaleElementReferenceException.class)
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
