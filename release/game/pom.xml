<?xml version="1.0" encoding="UTF-8"?>
<!-- A game whose own dependencies choose Escrow's. release/check takes its class path from here. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>game</artifactId>
  <version>1</version>

  <dependencies>
    <dependency>
      <groupId>dev.escrow</groupId>
      <artifactId>escrow-dynamodb-adapter</artifactId>
      <version>${escrow.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.escrow</groupId>
      <artifactId>escrow-test-fixtures</artifactId>
      <version>${escrow.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>2.0.20</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>boot</id>
      <dependencyManagement>
        <dependencies>
          <dependency>
            <groupId>org.springframework.boot</groupId>
            <artifactId>spring-boot-dependencies</artifactId>
            <version>${boot.version}</version>
            <type>pom</type>
            <scope>import</scope>
          </dependency>
          <dependency>
            <groupId>software.amazon.awssdk</groupId>
            <artifactId>bom</artifactId>
            <version>${aws.version}</version>
            <type>pom</type>
            <scope>import</scope>
          </dependency>
        </dependencies>
      </dependencyManagement>
      <dependencies>
        <!-- Its zstd-jni is nearer than Escrow's, and so wins. -->
        <dependency>
          <groupId>org.apache.kafka</groupId>
          <artifactId>kafka-clients</artifactId>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
