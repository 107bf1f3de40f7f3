package dev.escrow.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** Holds the CloudFormation template and the Terraform module to the code, and to each other. */
class TemplatesIT {
  @Test
  void cloudFormationMakesTheTableThatCreateTableMakes() throws IOException {
    TableDescription made = createdTable();
    JsonNode table = Infra.resource("Table").required("Properties");

    assertThat(table.required("KeySchema"))
        .map(
            key ->
                KeySchemaElement.builder()
                    .attributeName(text(key, "AttributeName"))
                    .keyType(text(key, "KeyType"))
                    .build())
        .isEqualTo(made.keySchema());
    assertThat(table.required("AttributeDefinitions"))
        .map(
            key ->
                AttributeDefinition.builder()
                    .attributeName(text(key, "AttributeName"))
                    .attributeType(text(key, "AttributeType"))
                    .build())
        .containsExactlyInAnyOrderElementsOf(made.attributeDefinitions());
    assertThat(text(table, "BillingMode"))
        .isEqualTo(made.billingModeSummary().billingModeAsString());
  }

  @Test
  void terraformMakesTheTableThatCreateTableMakes() throws IOException {
    TableDescription made = createdTable();
    String module = Infra.terraform();

    assertThat(made.keySchema()).hasSize(2);
    for (KeySchemaElement key : made.keySchema()) {
      String role = key.keyTypeAsString().toLowerCase(Locale.ROOT);
      assertThat(module).containsOnlyOnce("%s_key = \"%s\"".formatted(role, key.attributeName()));
    }
    for (AttributeDefinition key : made.attributeDefinitions()) {
      assertThat(module)
          .containsOnlyOnce(
              "attribute { name = \"%s\" type = \"%s\" }"
                  .formatted(key.attributeName(), key.attributeTypeAsString()));
    }
    assertThat(module)
        .contains(
            "billing_mode = \"%s\"".formatted(made.billingModeSummary().billingModeAsString()));
  }

  @Test
  void bothGuardTheTableAgainstLoss() throws IOException {
    JsonNode table = Infra.resource("Table");

    assertThat(List.of("DeletionPolicy", "UpdateReplacePolicy"))
        .map(policy -> text(table, policy))
        .containsOnly("Retain");
    assertThat(
            List.of(
                "DeletionProtectionEnabled",
                "PointInTimeRecoverySpecification/PointInTimeRecoveryEnabled"))
        .allMatch(setting -> table.at("/Properties/" + setting).booleanValue());
    assertThat(table.required("Properties").has("TimeToLiveSpecification")).isFalse();
    assertThat(Infra.terraform())
        .contains(
            "deletion_protection_enabled = true",
            "point_in_time_recovery { enabled = true }",
            "lifecycle { prevent_destroy = true }")
        .doesNotContain("ttl {");
  }

  @Test
  void bothGiveTheFeedItsTwoImagesOnlyWhenAsked() throws IOException {
    assertThat(Infra.resource("Table").at("/Properties/StreamSpecification").toString())
        .isEqualTo("[\"HasFeed\",{\"StreamViewType\":\"NEW_AND_OLD_IMAGES\"},\"AWS::NoValue\"]");
    assertThat(Infra.terraform())
        .contains(
            "type = bool default = false",
            "stream_enabled = var.feed",
            "stream_view_type = var.feed ? \"NEW_AND_OLD_IMAGES\" : null");
  }

  @ParameterizedTest
  @CsvSource({
    "game-server, GameServerPolicy",
    "list-keys, ListKeysPolicy",
    "operator, OperatorPolicy"
  })
  void bothGrantThePolicyOnTheTableAlone(String file, String resource) throws IOException {
    JsonNode policy = Infra.policy(file, "Table.Arn");

    assertThat(policy.findValuesAsText("Resource")).containsOnly("Table.Arn");
    assertThat(Infra.resource(resource).at("/Properties/PolicyDocument")).isEqualTo(policy);
    assertThat(Infra.terraform())
        .contains('"' + file + '"', "table_arn = aws_dynamodb_table.escrow.arn");
  }

  @Test
  void bothGrantQueriesOnTheTablesIndexesAlone() throws IOException {
    JsonNode policy = Infra.policy("query-indexes", "${Table.Arn}");

    assertThat(policy.findValuesAsText("Resource")).containsOnly("${Table.Arn}/index/*");
    assertThat(Infra.resource("QueryIndexesPolicy").at("/Properties/PolicyDocument"))
        .isEqualTo(policy);
    assertThat(Infra.terraform()).contains("\"query-indexes\"");
  }

  private static TableDescription createdTable() {
    String name = Server.newTable();
    return Server.CLIENT.describeTable(request -> request.tableName(name)).join().table();
  }

  private static String text(JsonNode parent, String field) {
    return parent.required(field).asText();
  }
}
