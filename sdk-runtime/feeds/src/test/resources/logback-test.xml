<configuration>
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>target/feeds.log</file>
    <append>false</append>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{30} %msg%n</pattern>
    </encoder>
  </appender>
  <root level="WARN">
    <appender-ref ref="file"/>
  </root>
</configuration>
