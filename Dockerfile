# The image that `make image` makes, for systems other than Debian 12:
#   docker build --tag alicorn:0.1.0 .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
RUN apt-get update && apt-get install --yes --no-install-recommends make ca-certificates
WORKDIR /alicorn
COPY . .
RUN make build && scripts/image-root.sh build/alicorn /image

FROM scratch
COPY --from=build /image /
# A number, so that the kubelet can check runAsNonRoot. YuniKorn's image has the same.
USER 4444:4444
ENV PATH=/usr/bin:/bin
EXPOSE 9080/tcp 9089/tcp
LABEL org.opencontainers.image.title="Alicorn"
LABEL org.opencontainers.image.description="Multi-tenant batch scheduler for Kubernetes"
LABEL org.opencontainers.image.licenses="Apache-2.0"
LABEL org.opencontainers.image.version="0.1.0"
ENTRYPOINT ["alicorn"]
CMD ["--help"]
