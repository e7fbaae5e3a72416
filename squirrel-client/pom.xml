<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.squirrelmq</groupId>
    <artifactId>squirrel-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>squirrel-client</artifactId>
  <name>Squirrel Client</name>
  <description>Squirrel over HTTP, listeners, outbox and inbox.</description>

  <dependencies>
    <dependency>
      <groupId>dev.squirrelmq</groupId>
      <artifactId>squirrel-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.squirrelmq</groupId>
      <artifactId>squirrel-json</artifactId>
    </dependency>
    <dependency>
      <groupId>com.standardwebhooks</groupId>
      <artifactId>standardwebhooks</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.alibaba</groupId>
      <artifactId>druid</artifactId>
      <version>1.2.27</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
