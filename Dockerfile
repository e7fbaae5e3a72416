# docker build -t squirrel . && docker run -p 7420:7420 -v squirrel:/var/lib/squirrel squirrel

FROM maven:3.9-eclipse-temurin-17 AS build
COPY . /src
RUN cd /src \
 && mvn --batch-mode --quiet -Dmaven.test.skip=true --projects squirrel-server --also-make package \
 && mkdir /opt/squirrel \
 && tar -xzf squirrel-server/target/squirrel-*.tar.gz -C /opt/squirrel --strip-components=1

FROM eclipse-temurin:17-jre
RUN useradd --system --uid 7420 --user-group squirrel \
 && install -d -o squirrel -g squirrel -m 0700 /var/lib/squirrel
COPY --from=build /opt/squirrel /opt/squirrel
ENV PATH=/opt/squirrel/bin:$PATH SQUIRREL_HOST=0.0.0.0 SQUIRREL_DATA_DIR=/var/lib/squirrel
USER 7420
VOLUME /var/lib/squirrel
EXPOSE 7420
ENTRYPOINT ["squirrel"]
CMD ["serve"]
