package dev.escrow.dynamodb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files under {@code infra/}. */
final class Infra {
  private static final Path FOLDER = Path.of("..", "infra");

  private Infra() {}

  /** A resource of the CloudFormation template. A tag such as {@code !Ref} leaves its argument. */
  static JsonNode resource(String name) throws IOException {
    JsonNode template = new YAMLMapper().readTree(FOLDER.resolve("cloudformation.yaml").toFile());
    return template.required("Resources").required(name);
  }

  /** A policy, on the table with this ARN. */
  static JsonNode policy(String name, String table) throws IOException {
    String text = Files.readString(FOLDER.resolve("iam").resolve(name + ".json"));
    return new ObjectMapper().readTree(text.replace("${table_arn}", table));
  }

  /** The Terraform module, without comments, and with each run of white space as one space. */
  static String terraform() throws IOException {
    return Files.readString(FOLDER.resolve("main.tf"))
        .replaceAll("#.*", "")
        .replaceAll("\\s+", " ");
  }
}
