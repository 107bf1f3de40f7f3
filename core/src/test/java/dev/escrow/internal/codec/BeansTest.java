package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.accept;
import static dev.escrow.internal.codec.Stores.json;
import static dev.escrow.internal.codec.Stores.open;
import static dev.escrow.internal.codec.Stores.reopen;
import static dev.escrow.internal.codec.Stores.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.error.InvalidDataException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BeansTest {
  static class Account {
    private long coins;
    private final List<String> items = new ArrayList<>(List.of("stick"));
    private final List<String> mTitles = new ArrayList<>();

    public long getCoins() {
      return coins;
    }

    public List<String> getItems() {
      return items;
    }

    public List<String> getTitles() {
      return mTitles;
    }

    public List<String> getLoot() {
      return items;
    }

    public List<String> getSticks() {
      return items.stream().filter("stick"::equals).toList();
    }

    public boolean isRich() {
      return coins > 100;
    }
  }

  @Test
  void aGetterNeedsNoSetterAndAHelperIsNotStored() {
    var schema = schema(new Account());
    var account = new Account();
    account.coins = 500;
    account.items.add("sword");
    account.mTitles.add("sir");

    Checked<Account> stored = reopen(schema, accept(schema, account));

    assertThat(stored.get()).usingRecursiveComparison().isEqualTo(account);
    assertThat(json(stored)).doesNotContain("loot", "sticks", "rich");
    assertThat(open(schema(account), "{'items':[]}").get().coins).isEqualTo(500);
  }

  static class Hero {
    private int xp;
    private int level = 1;

    public int getXp() {
      return xp;
    }

    public void setXp(int xp) {
      this.xp = xp;
      level = 1 + xp / 100;
    }

    public int getLevel() {
      return level;
    }
  }

  record Party(Hero leader, List<Hero> others) {}

  @Test
  void aDerivedFieldThatWasNotStoredIsWorkedOutAndNotTakenFromTheTemplate() {
    Party party =
        open(
                schema(new Party(new Hero(), List.of())),
                "{'leader':{'xp':500},'others':[{'xp':200}]}")
            .get();
    assertThat(party.leader.level).isEqualTo(6);
    assertThat(party.others.get(0).level).isEqualTo(3);
  }

  static class Login {
    public int visits;
    private transient String token;
    private transient boolean isOnline;

    public String getToken() {
      return token;
    }

    public void setToken(String token) {
      this.token = token;
    }

    public boolean isOnline() {
      return isOnline;
    }

    public void setOnline(boolean online) {
      isOnline = online;
    }
  }

  static class Logins {
    public Login last = new Login();
    public Map<String, Login> byDevice = new HashMap<>();

    @JsonUnwrapped(prefix = "first_")
    public Login first = new Login();

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_ARRAY)
    @JsonSubTypes(@JsonSubTypes.Type(value = Login.class, name = "login"))
    public List<Object> tagged = new ArrayList<>();
  }

  @Test
  void aTransientFieldIsNotStoredAndDataThatHasItStillLoads() {
    var schema = schema(new Logins());
    var logins = new Logins();
    logins.last.setToken("secret");
    assertThat(json(accept(schema, logins))).doesNotContain("secret", "token", "online");

    String old = "{'visits':2,'token':'secret','online':true}";
    Checked<Logins> opened =
        open(
            schema,
            "{'last':%1$s,'byDevice':{'pc':%1$s},'first_token':'secret','tagged':[['login',%1$s]]}"
                .formatted(old));
    assertThat(opened.get().byDevice.get("pc").visits).isEqualTo(2);
    assertThat(json(opened)).doesNotContain("secret", "token", "online");
  }

  @JsonDeserialize(using = PointReader.class)
  static class Point {
    private final int[] parts;

    Point(int... parts) {
      this.parts = parts;
    }

    public int getX() {
      return parts[0];
    }
  }

  static class PointReader extends JsonDeserializer<Point> {
    @Override
    public Point deserialize(JsonParser in, DeserializationContext context) throws IOException {
      JsonNode tree = in.readValueAsTree();
      return new Point(tree.get("x").asInt());
    }
  }

  record Route(Point from, Point to) {}

  @Test
  void theGamesDeserializerGetsEveryGetterAndMayCallTheMapper() {
    var schema = schema(new Route(new Point(1), new Point(2)));
    assertThat(json(open(schema, "{'to':{'x':5}}"))).isEqualTo("{'from':{'x':1},'to':{'x':5}}");
  }

  static class Shown {
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public long coins;
  }

  @Test
  void aFieldThatIsWrittenButNeverReadMayNotHoldAnything() {
    var shown = new Shown();
    shown.coins = 5;
    assertThatThrownBy(() -> accept(schema(new Shown()), shown))
        .hasMessageContaining("coins would not read back equal");
    assertThatThrownBy(() -> open(schema(new Shown()), "{'coins':5}"))
        .hasMessageContaining("coins would be changed");
  }

  interface Open {}

  static class Unmakeable {
    public final int damage;

    Unmakeable(int damage, int bonus) {
      this.damage = damage + bonus;
    }
  }

  static class Secretive {
    int charges;
  }

  sealed interface Prize {}

  record Crate(Optional<Open> content) implements Prize {}

  record WithOpen(Map<String, List<Prize>> prizes) {}

  record WithUnmakeable(List<Unmakeable> swords) {}

  record WithSecretive(Secretive wand) {}

  @Test
  void whatTheTypeShowsIsRefusedBeforeAnyValueHasIt() {
    assertThatThrownBy(() -> schema(new WithOpen(Map.of())))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContainingAll("prizes[*][*].content", "Open is abstract", "seal it");
    assertThatThrownBy(() -> schema(new WithUnmakeable(List.of())))
        .hasMessageContainingAll("swords[*]", "Unmakeable has no constructor", "@JsonCreator");
    assertThatThrownBy(() -> schema(new WithSecretive(null)))
        .hasMessageContainingAll("does not store its field charges", "getter")
        .hasMessageNotContaining("transient");
  }

  record Notes(JsonNode any, ObjectNode object) {}

  @Test
  void aTreeKeepsItsNumbersAsTheyAre() {
    ObjectNode tree = JsonNodeFactory.instance.objectNode();
    tree.put("price", new BigDecimal("14.90")).put("rate", 0.1).put("zero", -0.0).putNull("none");
    tree.putArray("more")
        .add(new BigDecimal("0.12345678901234567890123"))
        .add(Double.parseDouble("2e23"))
        .add(1);
    var notes = new Notes(tree, tree.deepCopy());
    Checked<Notes> stored = schema(notes).template();

    Notes read = reopen(schema(notes, new Migration("nothing", false, json -> {})), stored).get();

    assertThat(read).isEqualTo(notes);
    assertThat(read.any.get("price").decimalValue()).hasToString("14.90");
    tree.put("small", 0.1f).put("long", 5L).put("bytes", new byte[] {1});
    assertThat(json(schema(notes).template())).contains("'small':0.1,'long':5,'bytes':'AQ=='");
  }
}
