import java.util.Base64;
import java.util.Random;

/** A profile. A long diary makes it large enough for snapshots, chunks and deltas. */
public record Player(Goods goods, int steps, String diary) {
  static final Player NEW = new Player(Goods.NONE, 0, "");

  /** Text that hardly compresses, the same for the same length. */
  static String diaryOf(int bytes) {
    byte[] noise = new byte[bytes];
    new Random(bytes).nextBytes(noise);
    return Base64.getEncoder().encodeToString(noise);
  }

  Player plus(Goods more) {
    return new Player(goods.plus(more), steps, diary);
  }

  Player minus(Goods part) {
    return new Player(goods.minus(part), steps, diary);
  }

  Player step() {
    return new Player(goods, steps + 1, diary);
  }

  Player withDiary(String text) {
    return new Player(goods, steps, text);
  }
}
