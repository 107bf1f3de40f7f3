package dev.escrow.internal.admin;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import java.io.IOException;

/** Lays JSON out as most editors do, which Jackson 2.15 has no settings for. One generator. */
final class Indentation extends DefaultPrettyPrinter {
  private static final long serialVersionUID = 1;
  private static final DefaultIndenter LINES = new DefaultIndenter("  ", "\n");

  Indentation() {
    _objectIndenter = LINES;
    _arrayIndenter = LINES;
  }

  @Override
  public void writeObjectFieldValueSeparator(JsonGenerator json) throws IOException {
    json.writeRaw(": ");
  }

  @Override
  public void writeEndObject(JsonGenerator json, int fields) throws IOException {
    end(json, fields, '}');
  }

  @Override
  public void writeEndArray(JsonGenerator json, int elements) throws IOException {
    end(json, elements, ']');
  }

  private void end(JsonGenerator json, int members, char bracket) throws IOException {
    _nesting--;
    if (members > 0) {
      LINES.writeIndentation(json, _nesting);
    }
    json.writeRaw(bracket);
  }
}
