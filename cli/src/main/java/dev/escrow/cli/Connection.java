package dev.escrow.cli;

import static picocli.CommandLine.ScopeType.INHERIT;

import dev.escrow.admin.AdminBuilder;
import dev.escrow.admin.Printable;
import dev.escrow.dynamodb.DynamoDbStorage;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.ProxyConfiguration;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.profiles.ProfileProperty;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClientBuilder;

/**
 * The options that say which table, where, and as whom. With an endpoint on this machine nothing
 * else is contacted: no proxy, no metadata service, and no service that hands out credentials.
 */
final class Connection {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[(0*:)+0*1]");

  @Option(
      names = "--table",
      scope = INHERIT,
      paramLabel = "NAME",
      description = "The table's name or ARN. Default: ESCROW_TABLE.")
  private @Nullable String table;

  @Option(
      names = "--profile",
      scope = INHERIT,
      paramLabel = "NAME",
      description = "The AWS profile. Default: AWS_PROFILE.")
  private @Nullable String profile;

  @Option(
      names = "--region",
      scope = INHERIT,
      paramLabel = "NAME",
      description = "Default: AWS_REGION, AWS_DEFAULT_REGION, or the AWS profile's.")
  private @Nullable String region;

  @Option(
      names = "--endpoint-url",
      scope = INHERIT,
      paramLabel = "URL",
      description = "Default: AWS_ENDPOINT_URL_DYNAMODB, AWS_ENDPOINT_URL, or the AWS profile's.")
  private @Nullable String endpoint;

  @Option(
      names = "--only-one-region-writes",
      scope = INHERIT,
      description = "Accept a global table, because every writer uses this Region.")
  private boolean oneRegionWrites;

  @Option(
      names = "--scan-rate",
      scope = INHERIT,
      paramLabel = "UNITS",
      description = "The most read units a second that scans use. Default: ${DEFAULT-VALUE}.")
  private int scanRate = AdminBuilder.DEFAULT_SCAN_RATE;

  int scanRate() {
    return scanRate;
  }

  String table() {
    return given(table, "ESCROW_TABLE")
        .orElseThrow(() -> new IllegalArgumentException("give --table, or set ESCROW_TABLE"));
  }

  /** The client is never closed, because the process ends with the command. */
  DynamoDbStorage open() {
    String name = table();
    DynamoDbStorage.Builder storage = DynamoDbStorage.builder(client(), name);
    return (oneRegionWrites ? storage.onlyOneRegionWrites() : storage).build();
  }

  private DynamoDbAsyncClient client() {
    String name =
        profile != null ? profile : ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow();
    Optional<Profile> settings = ProfileFile.defaultProfileFile().profile(name);
    if (settings.isEmpty() && !name.equals("default")) {
      throw new IllegalArgumentException("there is no AWS profile named " + Printable.quote(name));
    }
    Optional<URI> url =
        given(endpoint, "AWS_ENDPOINT_URL_DYNAMODB", "AWS_ENDPOINT_URL")
            .or(() -> settings.flatMap(it -> it.property(ProfileProperty.ENDPOINT_URL)))
            .map(Connection::parseUrl);
    boolean local = url.filter(it -> LOOPBACK.matcher(it.getHost()).matches()).isPresent();
    String regionName =
        given(region, "AWS_REGION", "AWS_DEFAULT_REGION")
            .or(() -> settings.flatMap(it -> it.property(ProfileProperty.REGION)))
            .or(() -> Optional.of("us-east-1").filter(any -> local))
            .orElseThrow(() -> new IllegalArgumentException("give --region, or set AWS_REGION"));
    // The clients that the SDK makes to assume a role look for their Region here.
    System.setProperty("aws.region", regionName);
    ProxyConfiguration proxy =
        ProxyConfiguration.builder()
            .useEnvironmentVariableValues(!local)
            .useSystemPropertyValues(!local)
            .build();
    DynamoDbAsyncClientBuilder client =
        DynamoDbAsyncClient.builder()
            .region(Region.of(regionName))
            .defaultsMode(DefaultsMode.STANDARD)
            .endpointDiscoveryEnabled(false)
            .credentialsProvider(local ? localCredentials(settings) : credentials())
            .httpClientBuilder(NettyNioAsyncHttpClient.builder().proxyConfiguration(proxy))
            .overrideConfiguration(
                it -> it.defaultProfileName(name).retryStrategy(AwsRetryStrategy.doNotRetry()));
    url.ifPresent(client::endpointOverride);
    return client.build();
  }

  /** As in the AWS CLI, a profile that is named on the command line beats the environment. */
  private AwsCredentialsProvider credentials() {
    return profile != null
        ? ProfileCredentialsProvider.create(profile)
        : DefaultCredentialsProvider.builder().build();
  }

  /** A local server checks no signature, but may keep separate tables for each access key. */
  private AwsCredentialsProvider localCredentials(Optional<Profile> settings) {
    String key =
        settings.flatMap(it -> it.property(ProfileProperty.AWS_ACCESS_KEY_ID)).orElse("local");
    String secret =
        settings.flatMap(it -> it.property(ProfileProperty.AWS_SECRET_ACCESS_KEY)).orElse("local");
    AwsCredentialsProvider written =
        StaticCredentialsProvider.create(AwsBasicCredentials.create(key, secret));
    return profile != null
        ? written
        : AwsCredentialsProviderChain.of(EnvironmentVariableCredentialsProvider.create(), written);
  }

  private static URI parseUrl(String text) {
    URI url = URI.create(text);
    if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("https?")) {
      throw new IllegalArgumentException(
          "the endpoint must be like http://localhost:8000, not " + Printable.quote(text));
    }
    return url;
  }

  private static Optional<String> given(@Nullable String option, String... variables) {
    return Optional.ofNullable(option)
        .or(
            () ->
                Stream.of(variables)
                    .map(System::getenv)
                    .filter(value -> value != null && !value.isEmpty())
                    .findFirst());
  }
}
