package dev.escrow.examples.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Profile;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.backend.GameServer;
import dev.escrow.examples.chaos.Report.Kind;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.GuildBank;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.game.Post;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Storage;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChaosAuditTest {
  private final Storage table = new InMemoryStorage();
  private final World world = new World(Map.of("alice", Goods.of(50), "bob", Goods.of(1)));
  private final String id = GuildBank.idOf("alice", "1");
  private final Books books = new Books();

  @BeforeEach
  void depositTenCoins() {
    try (GameServer server = GameServer.start("east", table)) {
      world.populate(server.game());
      new GuildBank(server.game(), World.GUILD)
          .deposit("1", server.lobby().join("alice").join(), Goods.of(10))
          .join();
    }
  }

  @Test
  void passesATradeThatCommittedWithoutAnAnswer() {
    said(id, 10);

    assertThat(audit(true)).contains("Cut off by a kill: 1, of which 1 had committed");
  }

  @Test
  void passesMailThatWaitsBesideADraftThatWasNeverDecided() {
    said(id, 10, Kind.COMMITTED);
    Report.Transfer parcel = new Report.Transfer("alice", "bob", Goods.of(5));
    books.record(new Report(Kind.BEGUN, Post.idOf("alice", "1"), List.of(parcel)));
    books.record(new Report(Kind.BEGUN, Post.idOf("alice", "2"), List.of(parcel)));
    try (GameServer server = GameServer.start("east", table)) {
      Profile<Player> alice = server.lobby().join("alice").join();
      Post.send(server.game(), "1", alice, "bob", parcel.goods(), "").join();
      server.process().storage().next(Step.DECIDE).inject(Fault.CRASH_BEFORE);
      server.unlessKilled(Post.send(server.game(), "2", alice, "bob", parcel.goods(), ""));
    }

    assertThat(audit(true)).contains("Cut off by a kill: 2, of which 1 had committed");
  }

  @Test
  void catchesACommitThatIsNotInTheJournal() {
    said(id, 10, Kind.COMMITTED);
    said("vanished", 5, Kind.COMMITTED);

    assertThat(audit(false))
        .contains("vanished was reported as committed, but is not in the journal");
  }

  @Test
  void catchesAnAbortThatCommitted() {
    said(id, 10, Kind.ABORTED);

    assertThat(audit(false)).contains("every call said that it changed nothing");
  }

  @Test
  void catchesAnIdThatCommittedTwice() {
    said(id, 10, Kind.COMMITTED);
    said(id, 10, Kind.COMMITTED);

    assertThat(audit(false)).contains("committed 2 times");
  }

  @Test
  void catchesWrongAccountsThoughTheTotalIsRight() {
    said(id, 7, Kind.COMMITTED);

    assertThat(audit(false)).contains("alice differs from the journal by {coins=-3}");
  }

  private void said(String trade, long coins, Kind... answers) {
    books.record(
        new Report(
            Kind.BEGUN,
            trade,
            List.of(new Report.Transfer("alice", World.GUILD, Goods.of(coins)))));
    Stream.of(answers).forEach(answer -> books.record(new Report(answer, trade)));
  }

  private String audit(boolean passes) {
    StringWriter output = new StringWriter();
    assertThat(new ChaosAudit(table, world, books).report(new PrintWriter(output)))
        .as("%s", output)
        .isEqualTo(passes);
    return output.toString();
  }
}
