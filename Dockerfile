FROM debian:12-slim AS build
WORKDIR /src
COPY scripts/packages.txt scripts/install-packages scripts/
RUN scripts/install-packages build
COPY . .
RUN cmake --preset release -DMERGEBOT_TESTS=OFF \
 && cmake --build build --parallel "$(nproc)" --target mergebot \
 && strip build/mergebot \
 && scripts/library-packages build/mergebot > build/libraries.txt

FROM debian:12-slim
COPY --from=build /src/scripts/packages.txt /src/scripts/install-packages /src/build/libraries.txt /tmp/setup/
RUN sed 's/^/runtime /' /tmp/setup/libraries.txt >> /tmp/setup/packages.txt \
 && /tmp/setup/install-packages runtime image \
 && rm -rf /tmp/setup /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --home-dir /data --no-create-home --shell /usr/sbin/nologin mergebot \
 && install -d -o mergebot -g mergebot -m 0700 /data
COPY --from=build /src/build/mergebot /usr/local/bin/mergebot

USER 10001:10001
ENV MERGEBOT_LISTEN=0.0.0.0:8080 MERGEBOT_DATA_DIR=/data
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
  CMD curl --fail --silent --show-error --noproxy '*' "http://127.0.0.1:${MERGEBOT_LISTEN##*:}/healthz" || exit 1

# tini reaps the helper processes that an interrupted git command leaves behind.
ENTRYPOINT ["tini", "--", "mergebot"]
CMD ["serve"]
