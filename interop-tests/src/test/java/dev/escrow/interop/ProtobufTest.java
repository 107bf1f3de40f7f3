package dev.escrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Struct;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.Value;
import dev.escrow.Codec;
import dev.escrow.StoreBuilder;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ProtobufTest {
  private static final class StructCodec implements Codec<Struct> {
    @Override
    public byte[] encode(Struct message) {
      return message.toByteArray();
    }

    @Override
    public Struct decode(byte[] bytes) {
      try {
        return Struct.parseFrom(bytes);
      } catch (InvalidProtocolBufferException e) {
        throw new IllegalArgumentException(e);
      }
    }
  }

  @Test
  void aMessageIsStoredWithItsUnknownFieldsThoughItsTemplateEncodesToNothing() {
    var newer = UnknownFieldSet.Field.newBuilder().addVarint(7).build();
    Struct message =
        Struct.newBuilder()
            .putFields("coins", Value.newBuilder().setNumberValue(5).build())
            .putFields("name", Value.newBuilder().setStringValue("Alice").build())
            .setUnknownFields(UnknownFieldSet.newBuilder().addField(9, newer).build())
            .build();
    Struct empty = Struct.getDefaultInstance();
    Consumer<StoreBuilder<Struct>> codec = store -> store.codec(new StructCodec());

    assertThat(Reloads.after(empty, old -> message, codec, codec)).isEqualTo(message);
    assertThat(Reloads.after(message, old -> empty, codec, codec)).isEqualTo(empty);
  }
}
