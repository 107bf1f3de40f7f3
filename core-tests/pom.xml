<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.escrow</groupId>
    <artifactId>escrow-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>escrow-core-tests</artifactId>
  <name>Escrow core tests</name>
  <description>Core's behaviour tests and the simulation.</description>

  <dependencies>
    <dependency>
      <groupId>dev.escrow</groupId>
      <artifactId>escrow-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.escrow</groupId>
      <artifactId>escrow-test-fixtures</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- The simulation prints its totals. Its servers would log every injected fault. -->
          <redirectTestOutputToFile>false</redirectTestOutputToFile>
          <argLine>-XX:+UseParallelGC</argLine>
          <systemPropertyVariables>
            <org.slf4j.simpleLogger.defaultLogLevel>off</org.slf4j.simpleLogger.defaultLogLevel>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Each break loads the project's classes afresh and runs briefly, so only the quick JIT pays. -->
    <profile>
      <id>breaks</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <argLine>-XX:+UseParallelGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=512m</argLine>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
