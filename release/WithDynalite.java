import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.util.Map;

/** Runs a command whose AWS settings name a fresh dynalite, and exits as the command does. */
class WithDynalite {
  public static void main(String[] command) throws Exception {
    int status;
    try (LocalDynamoDb server = LocalDynamoDb.dynalite()) {
      ProcessBuilder program = new ProcessBuilder(command).inheritIO();
      Map<String, String> environment = program.environment();
      environment.keySet().removeIf(name -> name.startsWith("AWS_"));
      environment.put("AWS_ENDPOINT_URL_DYNAMODB", server.endpoint().toString());
      environment.put("AWS_REGION", server.region());
      environment.put("AWS_ACCESS_KEY_ID", server.accessKey());
      environment.put("AWS_SECRET_ACCESS_KEY", server.secretKey());
      environment.put("AWS_EC2_METADATA_DISABLED", "true");
      status = program.start().waitFor();
    }
    System.exit(status);
  }
}
