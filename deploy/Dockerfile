# Build it in the unpacked distribution:
#   docker build -f deploy/Dockerfile -t stagecraft .
FROM eclipse-temurin:17-jre

# Hadoop's client needs the user to have a name.
RUN useradd --uid 10001 --no-create-home stagecraft && install -d -o stagecraft /var/lib/stagecraft

# Without lib/sandbox, so the image has no demo and no sandbox.
COPY bin /opt/stagecraft/bin/
COPY lib/*.jar /opt/stagecraft/lib/
COPY stages /opt/stagecraft/stages/
COPY licenses /opt/stagecraft/licenses/

# The other half of the container's memory is for RocksDB, the JVM itself and the page cache.
ENV STAGECRAFT_OPTS=-XX:MaxRAMPercentage=50

USER 10001
VOLUME /var/lib/stagecraft
EXPOSE 9464
ENTRYPOINT ["/opt/stagecraft/bin/stagecraft"]
CMD ["run", "/etc/stagecraft/pipeline.yaml", "--state-dir", "/var/lib/stagecraft", "--metrics", "0.0.0.0:9464"]
