# docker build --tag alicorn:0.1.0 .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
RUN apt-get update && apt-get install --yes --no-install-recommends make
WORKDIR /alicorn
COPY . .
RUN make package

FROM ${BASE}
RUN --mount=from=build,source=/alicorn/build/packages,target=/packages \
    apt-get update && \
    apt-get install --yes --no-install-recommends /packages/alicorn_*.deb && \
    rm -rf /var/lib/apt/lists/*
# A number, so that the kubelet can check runAsNonRoot. YuniKorn's image has the same.
USER 4444:4444
EXPOSE 9080 9089
ENTRYPOINT ["alicorn"]
CMD ["--help"]
